//! For `scripts/headings`: prints the candidates for headings in each file that is named, as one line of JSON a file.
//! A file holds what `g6-vision marks` prints.

use std::error::Error;

use g6_page::{Reading, Recording};

fn main() -> Result<(), Box<dyn Error>> {
    for path in std::env::args().skip(1) {
        let mut pages = Vec::new();
        for (page, line) in (1..).zip(std::fs::read_to_string(path)?.lines()) {
            let Recording { size, parts } = serde_json::from_str(line)?;
            pages.push(g6_layout::arrange_parts(parts, Reading { page, size: Some(size), ..Reading::default() }));
        }
        println!("{}", serde_json::to_string(&g6_layout::heading_candidates(&pages))?);
    }
    Ok(())
}
