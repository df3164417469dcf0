//! `marks`: what the layout is given of each page, as one line of JSON a page.

use std::path::Path;

use g6_page::Recording;

use super::{Person, output};
use crate::document::Limits;
use crate::error::{Error, Result};
use crate::ops::reading::ReaderChoice;
use crate::source::Source;

pub async fn print(person: &Person, file: &Path) -> Result<()> {
    let call = person.call();
    let readers = ReaderChoice::default().find(&call)?.without_illustrations();
    let opened = call.open(Source::from_path(file.to_string_lossy().into()), Limits::READ).await?;
    for number in 1..=opened.facts().await.pages {
        let page = opened.page(number).await?;
        let parts = readers.find_marks(&page, page.size.rect()).await?.parts;
        output::say(&serde_json::to_string(&Recording { size: page.size, parts }).map_err(Error::internal)?);
    }
    Ok(())
}
