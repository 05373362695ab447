"""Every error that Genie raises on purpose. Each message names the cause and the remedy."""


class GenieError(Exception):
    """The root of Genie's errors. The command line prints these without a traceback."""


class SchemaError(GenieError, ValueError):
    """A field is described wrongly, or the model does not know it."""


class OptionError(GenieError, ValueError):
    """An option has a value that cannot be used."""


class DataError(GenieError, ValueError):
    """A document or a row cannot be read, or a result cannot be written."""


class ModelError(GenieError):
    """A model cannot be found, loaded or saved."""


class TrainingError(GenieError):
    """Training cannot start or go on."""


class AmbiguousValueError(GenieError, ValueError):
    """A number or a date has two readings, and neither the document nor the locale settles it."""

    def __init__(self, field: str, text: str, readings: tuple[str, ...]) -> None:
        super().__init__(field, text, readings)
        self.field, self.text, self.readings = field, text, readings

    def __str__(self) -> str:
        return (
            f'field "{self.field}": "{self.text}" could be {" or ".join(self.readings)}. '
            'Say how the document writes it, with a locale such as "en_US" or "de_DE".'
        )


class UnsureValueError(GenieError, ValueError):
    """An answer needs review, which the bare value that `extract` returns could not show."""

    def __init__(self, field: str, value: object, confidence: float) -> None:
        super().__init__(field, value, confidence)
        self.field, self.value, self.confidence = field, value, confidence

    def __str__(self) -> str:
        return (
            f'field "{self.field}": {self.value or "absent"!r} needs review (confidence '
            f"{self.confidence:g}). `read` gives every answer with its status, and raises nothing."
        )
