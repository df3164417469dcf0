//! Verdicts on typed pages and on recorded readings of pixels, with no reader.

mod bills;
mod labels;
mod large;
mod ledgers;
mod locales;
mod meaning;
mod modules;
mod notation;
mod papers;
mod snapshots;
mod support;
mod texts;
mod wrong_claims;
