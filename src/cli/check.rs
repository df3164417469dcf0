//! `check`: the verdicts on a reading that is in a file.

use futures_util::future::OptionFuture;

use super::arguments::Check;
use super::output::{self, Style};
use super::{Ending, Person, files};
use crate::error::{Error, Result};
use crate::ops::ctx_vision::check_reading::Checked;

pub async fn run(person: &Person, check: &Check) -> Result<Ending> {
    let (argument, path) = match (&check.text, &check.values) {
        (Some(path), _) => ("text", path),
        (None, Some(path)) => ("values", path),
        (None, None) => return Err(Error::internal("no reading was named")),
    };
    let labels = OptionFuture::from(check.labels.as_deref().map(files::text_of)).await.transpose()?;
    let more = [
        (argument, files::text_of(path).await?.into()),
        ("labels", labels.unwrap_or_default().into()),
        ("show_disputes", check.saving.output.is_some().into()),
    ];
    let reply = person.invoke("ctx_vision", "check_reading", check, more).await;
    let is_contradicted = reply.output::<Checked>().is_some_and(|checked| checked.verdicts.is_misread());
    let is_answered = output::finish(reply, Style::of(&check.reading.common.basics), &check.saving, false)?;
    Ok(if is_answered && is_contradicted { Ending::Failed } else { is_answered.into() })
}
