//! A rule with its name, its reason and its examples.

/// The tests run each rule on both of its examples, so that no rule is there for a case that nobody can name.
#[cfg_attr(not(test), expect(dead_code, reason = "all but `applies` is for people and for the tests"))]
pub struct Rule<Test> {
    pub name: &'static str,
    pub why: &'static str,
    /// A label or a typed page to which it applies, and a like one to which it does not.
    pub example: &'static str,
    pub against: &'static str,
    pub applies: Test,
}
