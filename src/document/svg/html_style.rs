//! The CSS that applies to the HTML inside an SVG.

use resvg::usvg::roxmltree::{Document, Node};
use simplecss::{AttributeOperator, DeclarationTokenizer, PseudoClass, StyleSheet};

pub struct Styles<'a>(StyleSheet<'a>);

impl<'a> Styles<'a> {
    pub fn of(document: &'a Document) -> Self {
        let mut sheet = StyleSheet::new();
        let styles = document.descendants().filter(|node| node.tag_name().name() == "style");
        styles.filter_map(|node| node.text()).for_each(|css| sheet.parse_more(css));
        Self(sheet)
    }

    /// The value set on this very element.
    pub fn own(&self, node: Node<'a, '_>, property: &str) -> Option<&'a str> {
        let sets_it =
            |rule: &&simplecss::Rule| rule.declarations.iter().any(|declaration| declaration.name == property);
        let rules = self.0.rules.iter().filter(sets_it).filter(|rule| rule.selector.matches(&Element(node)));
        let declared = rules
            .flat_map(|rule| rule.declarations.iter().copied())
            .chain(DeclarationTokenizer::from(node.attribute("style").unwrap_or_default()))
            .filter(|declaration| declaration.name == property)
            // Of equals the last wins, and rules are in order of specificity.
            .max_by_key(|declaration| declaration.important);
        declared.map(|declaration| declaration.value).or_else(|| node.attribute(property))
    }

    /// The value set on the element or on the nearest one around it.
    pub fn inherited(&self, node: Node<'a, '_>, property: &str) -> Option<&'a str> {
        let mut values = node.ancestors().filter(Node::is_element).filter_map(|node| self.own(node, property));
        values.find(|value| !matches!(*value, "inherit" | "unset" | "currentColor"))
    }

    pub fn pixels(&self, node: Node<'a, '_>, property: &str) -> Option<f32> {
        self.own(node, property).and_then(pixels)
    }

    pub fn font_size(&self, node: Node<'a, '_>) -> f32 {
        const DEFAULT: f32 = 16.0;
        let mut factor = 1.0;
        for size in node.ancestors().filter(Node::is_element).filter_map(|node| self.own(node, "font-size")) {
            let number = |unit: &str| size.strip_suffix(unit)?.parse::<f32>().ok();
            if let Some(absolute) = pixels(size).or_else(|| Some(number("rem")? * DEFAULT)) {
                return factor * absolute;
            }
            factor *= number("em").or_else(|| Some(number("%")? / 100.0)).unwrap_or(1.0);
        }
        factor * DEFAULT
    }
}

pub fn pixels(length: &str) -> Option<f32> {
    match length.trim().strip_suffix("pt") {
        Some(points) => points.parse().ok().map(|points: f32| points * 4.0 / 3.0),
        None => length.trim().trim_end_matches("px").parse().ok(),
    }
}

struct Element<'a, 'input>(Node<'a, 'input>);

impl simplecss::Element for Element<'_, '_> {
    fn parent_element(&self) -> Option<Self> {
        self.0.parent_element().map(Element)
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.0.prev_sibling_element().map(Element)
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.0.tag_name().name() == name
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator) -> bool {
        self.0.attribute(name).is_some_and(|value| operator.matches(value))
    }

    fn pseudo_class_matches(&self, class: PseudoClass) -> bool {
        matches!(class, PseudoClass::FirstChild) && self.0.prev_sibling_element().is_none()
    }
}
