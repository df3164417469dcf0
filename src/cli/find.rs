//! `find`: a phrase, an amount or a date, in files and folders.

use super::arguments::Find;
use super::{Person, output};
use crate::error::Result;
use crate::ops::ctx_vision::find_text::Found;

pub async fn run(person: &Person, find: &Find) -> Result<bool> {
    let (mut is_whole, mut count) = (true, 0);
    for path in &find.paths {
        let (name, is_folder) = (path.to_string_lossy(), path.is_dir());
        let place = [
            (if is_folder { "folder" } else { "file_path" }, name.as_ref().into()),
            (if find.question { "question" } else { "text" }, find.text.as_str().into()),
        ];
        let reply = person.invoke("ctx_vision", "find_text", find, place).await;
        if find.reading.common.basics.json {
            output::say_json(&format!("{}", reply.envelope()));
        }
        let Some(found) = reply.output::<Found>() else {
            output::complain(&format!("{name}: {}\n{}", reply.outcome.message(), reply.outcome.suggested_action));
            is_whole = false;
            continue;
        };
        let start = if is_folder { format!("{}/", name.trim_end_matches(['/', '\\'])) } else { format!("{name}: ") };
        reply
            .lines()
            .iter()
            .filter(|_| !find.reading.common.basics.json)
            .for_each(|line| output::say(&format!("{start}{line}")));
        for skipped in found.skipped.iter().flatten() {
            output::complain(&format!("Skipped {start}{}: {}", skipped.file, skipped.cause));
            is_whole = false;
        }
        count += found.match_count;
    }
    if count == 0 {
        output::complain("No match was found.");
    }
    Ok(is_whole)
}
