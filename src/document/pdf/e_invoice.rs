//! The invoice that a PDF carries as XML, under Factur-X or ZUGFeRD.

use g6_page::InvoiceData;
use hayro::hayro_syntax::object::dict::keys::{AF, EF, EMBEDDED_FILES, F, KIDS, NAMES, UF};
use hayro::hayro_syntax::object::{self, Array, Dict, Object, Stream};
use resvg::usvg::roxmltree::{Document, Node};

/// The standards fix the file's name.
const FILE_NAMES: [&str; 3] = ["factur-x.xml", "zugferd-invoice.xml", "xrechnung.xml"];
/// The codes of UNTDID 1001 for credit notes.
const CREDIT_NOTES: [&str; 4] = ["381", "261", "262", "396"];

pub fn data(catalog: &Dict) -> Option<InvoiceData> {
    let tree = catalog.get::<Dict>(NAMES).and_then(|names| names.get::<Dict>(EMBEDDED_FILES));
    let leaves = tree.iter().flat_map(|tree| dicts(tree.get(KIDS))).chain(tree.clone());
    let mut files = dicts(catalog.get(AF)).into_iter().chain(leaves.flat_map(|leaf| dicts(leaf.get(NAMES))));
    let is_the_invoice = |file: &Dict| {
        let mut names = [UF, F].into_iter().filter_map(|key| file.get::<object::String>(key));
        names.any(|name| FILE_NAMES.contains(&super::text_of(&name).to_lowercase().as_str()))
    };
    let streams = files.find(is_the_invoice)?.get::<Dict>(EF)?;
    let bytes = streams.get::<Stream>(F).or_else(|| streams.get(UF))?.decoded().ok()?.into_owned();
    parsed(&crate::text::decode(&bytes))
}

fn dicts(list: Option<Array<'_>>) -> Vec<Dict<'_>> {
    list.iter().flat_map(Array::iter::<Object>).filter_map(Object::into_dict).collect()
}

fn named<'a>(within: Node<'a, 'a>, ending: &str) -> Option<Node<'a, 'a>> {
    within.descendants().find(|node| node.is_element() && node.tag_name().name().ends_with(ending))
}

/// The first version has longer names for the same elements.
fn parsed(xml: &str) -> Option<InvoiceData> {
    /// No number or name is longer, and the rest would only fill a cell.
    const LONGEST_TEXT: usize = 200;
    let document = Document::parse(xml).ok()?;
    let root = document.root();
    let text = |within: Option<Node>, name: &str| {
        let own = within?.descendants().find(|node| node.tag_name().name() == name)?;
        Some(crate::text::clip(own.text()?, LONGEST_TEXT)).filter(|text| !text.is_empty())
    };
    let (head, settlement) = (
        named(root, "ExchangedDocument"),
        named(root, "HeaderTradeSettlement").or(named(root, "ApplicableSupplyChainTradeSettlement")),
    );
    let (sums, day) = (settlement.and_then(|own| named(own, "MonetarySummation")), text(head, "DateTimeString"));
    Some(InvoiceData {
        number: text(head, "ID"),
        date: day.and_then(|day| jiff::civil::Date::strptime("%Y%m%d", day).ok()).map(|day| day.to_string()),
        is_a_credit_note: text(head, "TypeCode").is_some_and(|code| CREDIT_NOTES.contains(&code.as_str())),
        seller: text(named(root, "SellerTradeParty"), "Name"),
        currency: text(settlement, "InvoiceCurrencyCode"),
        tax: text(sums, "TaxTotalAmount"),
        total: Some(text(sums, "GrandTotalAmount")?),
    })
}
