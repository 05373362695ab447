"""Printed keys in German, French, Spanish, Polish, Russian and Korean, by field."""

from training.synthetic.paper.values import FOREIGN

TABLE = """
number|Rechnungsnr.|Facture n°|N.º de factura|Faktura nr|Счёт №|청구서 번호
issued|Rechnungsdatum|Date d'émission|Fecha de emisión|Data wystawienia|Дата выставления|발행일
due|Fällig am|Échéance|Vencimiento|Termin płatności|Оплатить до|납부 기한
seller|Verkäufer|Vendeur|Vendedor|Sprzedawca|Поставщик|공급자
buyer|Kunde|Client|Cliente|Nabywca|Покупатель|구매자
subtotal|Zwischensumme|Total HT|Base imponible|Razem netto|Сумма без НДС|공급가액
tax|MwSt.|TVA|IVA|Kwota VAT|НДС|부가세
total|Gesamtbetrag|Total TTC|Total a pagar|Do zapłaty|Итого|합계
cash|Gegeben|Espèces|Entregado|Gotówka|Получено|받은 금액
change|Rückgeld|Rendu|Cambio|Reszta|Сдача|거스름돈
discount|Rabatt|Remise|Descuento|Rabat|Скидка|할인
taxid|USt-IdNr.|N° TVA|NIF|NIP|ИНН|사업자등록번호
order|Bestellnummer|N° de commande|N.º de pedido|Nr zamówienia|Номер заказа|주문번호
slip|Bon-Nr.|Ticket n°|N.º de ticket|Paragon nr|Чек №|영수증 번호
day|Datum|Date|Fecha|Data|Дата|날짜
time|Uhrzeit|Heure|Hora|Godzina|Время|시간
cashier|Es bediente Sie|Caissier|Le atendió|Kasjer|Кассир|계산원
phone|Telefon|Tél.|Teléfono|Telefon|Телефон|전화
email|E-Mail|Courriel|Correo|E-mail|Эл. почта|이메일
address|Anschrift|Adresse|Dirección|Adres|Адрес|주소
name|Name|Nom|Nombre|Imię i nazwisko|ФИО|성명
born|Geburtsdatum|Date de naissance|Fecha de nacimiento|Data urodzenia|Дата рождения|생년월일
iban|IBAN|IBAN|IBAN|Nr konta|Счёт IBAN|계좌
start|Beginn|Date de début|Fecha de inicio|Data rozpoczęcia|Дата начала|시작일
end|Ende|Date de fin|Fecha de fin|Data zakończenia|Дата окончания|종료일
term|Laufzeit|Durée|Duración|Okres obowiązywania|Срок действия|계약 기간
notice|Kündigungsfrist|Préavis|Preaviso|Okres wypowiedzenia|Срок уведомления|해지 통보 기간
salary|Gehalt|Salaire|Salario|Wynagrodzenie|Оклад|급여
job|Position|Poste|Puesto|Stanowisko|Должность|직책
employer|Arbeitgeber|Employeur|Empresa|Pracodawca|Работодатель|근무처
manager|Vorgesetzter|Responsable|Supervisor|Przełożony|Руководитель|상사
doctor|Arzt|Médecin|Médico|Lekarz|Врач|담당 의사
admitted|Aufnahme|Admission|Ingreso|Data przyjęcia|Дата поступления|입원일
discharged|Entlassung|Sortie|Alta|Data wypisu|Дата выписки|퇴원일
sender|Absender|Expéditeur|Remitente|Nadawca|Отправитель|보낸 사람
recipient|Empfänger|Destinataire|Destinatario|Odbiorca|Получатель|받는 사람
tracking|Sendungsnummer|N° de suivi|N.º de seguimiento|Nr przesyłki|Трек-номер|운송장 번호
shipped|Versanddatum|Expédié le|Fecha de envío|Data nadania|Дата отправки|발송일
origin|Von|Départ|Origen|Skąd|Откуда|출발지
destination|Nach|Destination|Destino|Dokąd|Куда|도착지
policy|Versicherungsschein|N° de police|N.º de póliza|Nr polisy|Номер полиса|증권 번호
premium|Beitrag|Prime|Prima|Składka|Страховая премия|보험료
sum|Betrag|Montant|Importe|Kwota|Сумма|금액
balance|Kontostand|Solde|Saldo|Saldo|Остаток|잔액
seat|Sitzplatz|Siège|Asiento|Miejsce|Место|좌석
flight|Flug|Vol|Vuelo|Lot|Рейс|항공편
checkin|Anreise|Arrivée|Llegada|Przyjazd|Заезд|체크인
checkout|Abreise|Départ|Salida|Wyjazd|Выезд|체크아웃
room|Zimmer|Chambre|Habitación|Pokój|Номер комнаты|객실
plate|Kennzeichen|Immatriculation|Matrícula|Nr rejestracyjny|Госномер|차량 번호
"""

KEYS = {
    id_: dict(zip(FOREIGN, keys, strict=True))
    for id_, *keys in (row.split("|") for row in TABLE.strip().splitlines())
}
