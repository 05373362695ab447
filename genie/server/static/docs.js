// With a validator, Swagger UI would send this server's address to another site.
SwaggerUIBundle({ url: "openapi.json", dom_id: "#docs", validatorUrl: null });
