// Prints what Node's Intl knows of the world's locales.
//
//   node scripts/locales.mjs table  > crates/judge/tests/locales.json   amounts and dates as each locale prints them
//   node scripts/locales.mjs months > crates/page/words/months.toml     the names of the months

const CURRENCIES = {
  "en-US": "USD", "en-GB": "GBP", "en-IN": "INR", "en-AU": "AUD", "en-CA": "CAD", "en-ZA": "ZAR", "en-NG": "NGN",
  "en-PH": "PHP", "de-DE": "EUR", "de-AT": "EUR", "de-CH": "CHF", "fr-FR": "EUR", "fr-CA": "CAD", "fr-CH": "CHF",
  "es-ES": "EUR", "es-MX": "MXN", "es-AR": "ARS", "es-CL": "CLP", "es-PE": "PEN", "it-IT": "EUR", "pt-PT": "EUR",
  "pt-BR": "BRL", "nl-NL": "EUR", "sv-SE": "SEK", "nb-NO": "NOK", "da-DK": "DKK", "fi-FI": "EUR", "is-IS": "ISK",
  "pl-PL": "PLN", "cs-CZ": "CZK", "sk-SK": "EUR", "hu-HU": "HUF", "ro-RO": "RON", "bg-BG": "BGN", "hr-HR": "EUR",
  "sl-SI": "EUR", "el-GR": "EUR", "tr-TR": "TRY", "ru-RU": "RUB", "uk-UA": "UAH", "lt-LT": "EUR", "lv-LV": "EUR",
  "et-EE": "EUR", "he-IL": "ILS", "ar-EG": "EGP", "ar-KW": "KWD", "fa-IR": "IRR", "hi-IN": "INR", "bn-BD": "BDT",
  "th-TH": "THB", "vi-VN": "VND", "id-ID": "IDR", "ms-MY": "MYR", "ja-JP": "JPY", "ko-KR": "KRW", "zh-CN": "CNY",
  "zh-TW": "TWD", "sw-KE": "KES",
};
const FURTHER_LANGUAGES = "sv nb da fi is pl cs sk hu ro bg hr sl el tr ru uk lt lv et he ar hi bn id ms sw ca";
const ROWS = 4;

// A linear congruential generator, so that the table is the same each time.
let state = 1;
function below(limit) {
  state = (state * 48271) % 2147483647;
  return state % limit;
}

/**
 * @param {Intl.NumberFormat} format
 * @returns {string[][]} Each amount as it is printed, and its value. Every other one is negative.
 */
function amounts(format) {
  const decimals = format.resolvedOptions().maximumFractionDigits;
  return Array.from({ length: ROWS }, (_, row) => {
    const size = 1 + below(10 ** (2 + below(6))) + below(10 ** decimals) / 10 ** decimals;
    const value = (row % 2 ? size : -size).toFixed(decimals);
    return [format.format(Number(value)), value];
  });
}

/**
 * @param {Intl.DateTimeFormat} format
 * @returns {string[][]} Each date as it is printed, and in ISO 8601.
 */
function dates(format) {
  return Array.from({ length: ROWS }, () => {
    const day = new Date(Date.UTC(2020 + below(10), below(12), 1 + below(28)));
    return [format.format(day), day.toISOString().slice(0, 10)];
  });
}

function table() {
  const lines = [];
  const add = (locale, kind, cells) => lines.push(JSON.stringify({ locale, kind, cells }));
  for (const [locale, currency] of Object.entries(CURRENCIES)) {
    const money = [{}, { currencySign: "accounting" }, { currencyDisplay: "code" }];
    const forms = money.map((form) => ({ style: "currency", currency, ...form }));
    for (const form of [...forms, { minimumFractionDigits: 2, maximumFractionDigits: 2 }, { maximumFractionDigits: 0 }]) {
      add(locale, "Amount", amounts(new Intl.NumberFormat(locale, form)));
    }
    for (const dateStyle of ["short", "medium", "long"]) {
      add(locale, "Date", dates(new Intl.DateTimeFormat(locale, { dateStyle, timeZone: "UTC" })));
    }
  }
  return `[\n${lines.join(",\n")}\n]`;
}

/** @returns {string[]} The words of a date in that month, long and short. */
function wordsOfDates(language, month) {
  const written = ["long", "short"].map((length) => {
    const format = new Intl.DateTimeFormat(language, { day: "numeric", month: length, year: "numeric", timeZone: "UTC" });
    return format.format(new Date(Date.UTC(2026, month, 4)));
  });
  return [...new Set(written.join(" ").toLowerCase().normalize("NFKC").match(/[\p{L}\p{M}]+/gu))];
}

function months() {
  const line = (language) => {
    const all = Array.from({ length: 12 }, (_, month) => wordsOfDates(language, month));
    const isOfOneMonth = (word) => all.filter((words) => words.includes(word)).length === 1;
    return `${language} = [${all.map((words) => JSON.stringify(words.filter(isOfOneMonth).join(" "))).join(", ")}]`;
  };
  return [
    "# The months of further languages, as they stand in a date: each one's name, and its abbreviations.",
    "# scripts/locales.mjs writes this from the Unicode Common Locale Data Repository (Unicode License v3).",
    "",
    ...FURTHER_LANGUAGES.split(" ").map(line),
  ].join("\n");
}

const print = { table, months }[process.argv[2]];
if (print) {
  console.log(print());
} else {
  console.error("Say what to print: table or months.");
  process.exitCode = 2;
}
