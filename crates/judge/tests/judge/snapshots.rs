//! The verdicts on readings of pixels, beside their recordings.
//!
//! Each recording holds what the ppocr reader found in the picture of the same name in `benches/pages`.

use g6_judge::{Case, Check};

use crate::support::{folder, recorded};

/// Each line gets the last word of the next one, as on a curled receipt.
fn slipped(text: &str) -> String {
    let lines: Vec<(&str, &str)> = text.lines().filter_map(|line| line.rsplit_once(' ')).collect();
    lines.windows(2).map(|two| format!("{} {}\n", two[0].0, two[1].1)).collect()
}

fn line(check: &Check) -> String {
    let reason = check.reason.map(|reason| format!(" {reason:?}")).unwrap_or_default();
    let printed = check.printed.as_ref().map(|printed| format!(", printed {printed}")).unwrap_or_default();
    format!("{}: {:?}{reason} by {:?}{printed}\n", check.claim, check.verdict, check.basis)
}

#[test]
fn each_recording_gives_its_verdicts() {
    for name in ["receipt-blur", "receipt-skew", "receipt-sideways", "form-blur", "form-skew"] {
        let truth = std::fs::read_to_string(folder("../../benches/pages").join(name).with_extension("txt")).unwrap();
        let verdicts = |text: &str| -> String {
            g6_judge::text::judge(text, &Case::of(&recorded(name))).judgement.checks.iter().map(line).collect()
        };
        let found = format!("# As printed\n{}\n# Slipped by a row\n{}", verdicts(&truth), verdicts(&slipped(&truth)));
        insta::with_settings!({ snapshot_path => "../recordings", prepend_module_to_snapshot => false }, {
            insta::assert_snapshot!(name, found);
        });
    }
}
