//! The classifier: decision trees, whose leaves add up to the log-odds of a heading.

use std::sync::LazyLock;

use serde::Deserialize;

#[derive(Deserialize)]
struct Model {
    /// In the order in which the trees number them.
    #[cfg(test)]
    features: Vec<String>,
    trees: Vec<Tree>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Tree {
    Leaf(f32),
    /// A feature's number, a threshold, and the branches for values up to it and above it.
    Fork(usize, f32, Box<Tree>, Box<Tree>),
}

static MODEL: LazyLock<Model> =
    LazyLock::new(|| serde_json::from_str(include_str!("trees.json")).expect("a valid model"));

impl Tree {
    fn score(&self, features: &[(&str, f32)]) -> f32 {
        match self {
            Self::Leaf(score) => *score,
            Self::Fork(feature, threshold, up_to, _) if features[*feature].1 <= *threshold => up_to.score(features),
            Self::Fork(.., above) => above.score(features),
        }
    }
}

/// Above 0 for a heading.
pub fn log_odds(features: &[(&str, f32)]) -> f32 {
    MODEL.trees.iter().map(|tree| tree.score(features)).sum()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_trees_were_trained_on_today_s_features() {
        let candidates = crate::heading_candidates(&[crate::arrange(g6_page::typed("Harbour survey").into())]);
        let names: Vec<&str> = candidates[0].features.iter().map(|(name, _)| *name).collect();
        assert_eq!(names, super::MODEL.features, "train them again with scripts/headings");
    }
}
