//! A label, a heading or a title, taken apart for comparing it with keys.

use g6_page::entries::Name;
use g6_page::wording::{Term, Token, Wording};
use g6_page::{pattern, words};

/// In a heading, as in "VAT %", it says that the column holds rates.
const PERCENT: &str = "%";

pub struct Label {
    pub spelling: String,
    pub tokens: Vec<Token>,
    /// How many of them stand before its first bracket, comma or full stop. What follows there explains them.
    pub core: usize,
    /// Whether the first is the number of a form's box or line.
    pub is_numbered: bool,
    /// The numbers of its percentages.
    pub rates: Vec<Token>,
}

impl Label {
    pub fn of(name: &Name) -> Self {
        let (text, mut tokens) = (name.text.as_str(), name.wording.tokens.clone());
        let number = pattern!(r"^(?:\(?[a-z]\)|\d{1,2}[a-z]?[.)]?) +\D").find(text);
        let after_number = number.map_or(0, |found| found.as_str().find(' ').unwrap_or(0));
        let end = pattern!(r"\(|[,;] |\w\w\w\w\. [A-Z]| [-–—] |\? ").find_at(text, after_number);
        let core = end.map(|end| {
            let stop = if end.as_str().contains('.') { end.end() - ". A".len() } else { end.start() };
            Wording::of_text(&text[..stop]).tokens.len()
        });
        let rates = pattern!(r"[\d.,]+ ?%").find_iter(text).flat_map(|rate| Wording::of_text(rate.as_str()).tokens);
        let rates: Vec<Token> = rates.filter(Token::is_number).collect();
        if rates.is_empty() && text.contains(PERCENT) && !name.wording.has(Term::Rate) {
            tokens.push(Token { spelling: PERCENT.into(), sense: "rate".into(), term: Some(Term::Rate) });
        }
        let is_numbered = number.is_some() && tokens.len() > 1 && tokens[0].is_number();
        Self {
            spelling: words::spelling(text),
            core: core.filter(|&core| core > usize::from(is_numbered)).unwrap_or(tokens.len()).min(tokens.len()),
            is_numbered,
            rates,
            tokens,
        }
    }

    /// Whether a key may leave out the token at `at`: the number of a box, a lone letter, or a word for a kind of value.
    pub fn is_harmless(&self, at: usize) -> bool {
        let token = &self.tokens[at];
        let is_of_the_number = self.is_numbered && (at == 0 || (at == 1 && token.spelling.len() == 1));
        let is_of_a_tax_number = token.sense == "registration" && at > 0 && self.tokens[at - 1].is(&[Term::Tax]);
        is_of_the_number
            || is_of_a_tax_number
            || token.spelling == PERCENT
            || Kind::of(token).is_some_and(Kind::is_plain)
            || token.is(&[Term::Box, Term::Currency])
    }

    /// The tokens that a key must have.
    pub fn needed(&self) -> impl Iterator<Item = &Token> {
        (0..self.core).filter(|&at| !self.is_harmless(at)).map(|at| &self.tokens[at])
    }
}

/// What sort of value a word says it is. A key or a label may leave that unsaid, where the value itself shows it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Amount,
    Number,
    Date,
    Name,
    Address,
    Rate,
}

impl Kind {
    pub fn of(token: &Token) -> Option<Self> {
        Some(match token.term? {
            Term::Amount => Self::Amount,
            Term::Price if token.spelling == "price" => Self::Amount,
            Term::Number | Term::Code => Self::Number,
            Term::Date if token.spelling.starts_with("dat") || token.spelling == "fecha" => Self::Date,
            Term::Description if token.spelling == "name" => Self::Name,
            Term::Address | Term::Street | Term::Postcode => Self::Address,
            Term::Rate => Self::Rate,
            _ => return None,
        })
    }

    /// "Tax rate" says more than `tax` does, and "Customer address" more than `customer`.
    fn is_plain(self) -> bool {
        !matches!(self, Self::Rate | Self::Address)
    }
}

/// Whether a word turns a label into that of another value, wherever in it it stands.
pub fn changes_the_meaning(token: &Token) -> bool {
    token.is(&[Term::Earlier, Term::Aside, Term::Suggested])
        || (words::is_negation(&token.spelling) && !token.is(&[Term::Number]))
}

/// Whether two words say the same. Some senses are too wide for that: "employer" and "employee" are both a party, and
/// "hours" and "units" both a quantity. These link only by their spelling, or from the key's plain English word.
pub fn links(own: &Token, printed: &Token) -> bool {
    use Term::*;
    const WIDE: [Term; 18] = [
        Total,
        Grand,
        Tax,
        Service,
        Discount,
        Shipping,
        Paid,
        Quantity,
        Date,
        Receipt,
        Description,
        Earlier,
        Aside,
        Cash,
        Card,
        Party,
        Locality,
        Suggested,
    ];
    let is_spelt_alike = || g6_page::wording::singular(&own.spelling) == g6_page::wording::singular(&printed.spelling);
    own.sense == printed.sense && (!own.is(&WIDE) || own.spelling == own.sense || is_spelt_alike())
}
