//! `find_text` in a recording: each state of the screen is read once, and a match lasts for as long as its states do.

use schemars::JsonSchema;
use serde::Deserialize;

use super::find_text::{Found, MAY_BE_MISSED, Match};
use crate::document::video::Recording;
use crate::error::{Code, Result};
use crate::ops::frames::{self, Played};
use crate::ops::{Call, Region, plural};
use crate::picture::moments::clock;
use crate::picture::states::{self, State, States};
use crate::picture::{Format, Raster, Rect};
use crate::read::Readers;
use crate::reply::{Done, Outcome};
use crate::source::Source;
use crate::text::quote;

/// In seconds. Looking through and reading take turns, so that a call which runs out of time has got somewhere.
const STRETCH: f64 = 20.0;
/// How many of the latest states are known again, so that going back to a window does not read it twice.
const MOST_REMEMBERED: usize = 100;

#[derive(Clone, Copy, Deserialize, JsonSchema)]
pub struct Span {
    /// In a recording: search from this second on.
    #[schemars(range(min = 0))]
    start: Option<f64>,
    /// In a recording: search up to this second.
    #[schemars(range(min = 0))]
    end: Option<f64>,
}

pub struct Sought<'a> {
    pub text: &'a str,
    pub span: Span,
    pub region: Option<Region>,
}

struct Search<'a> {
    readers: &'a Readers,
    recording: &'a Recording,
    text: &'a str,
    region: Rect,
    remembered: Vec<(Raster, Option<g6_judge::Match>)>,
    matches: Vec<Match>,
    /// The second up to which all is searched.
    reached: f64,
    states_read: usize,
    /// Whether the file broke off there.
    is_cut_short: bool,
}

pub async fn search(
    call: &Call,
    readers: &Readers,
    source: Source,
    format: Format,
    sought: Sought<'_>,
) -> Result<Done<Found>> {
    let Sought { text, span: Span { start, end }, region } = sought;
    let _turn = call.session.resources.large_programs.turn().await;
    let played = frames::play(call, source, format).await?;
    let (Played { recording, facts, .. }, start) = (&played, start.unwrap_or(0.0));
    readers.require_one_for_pixels()?;
    let end = end.into_iter().chain(recording.duration).fold(f64::INFINITY, f64::min);
    if end <= start {
        return Err(Code::Input
            .error("The recording has nothing from `start` to `end`.", "Give both in seconds from its beginning."));
    }
    let region = Region::resolve(region, recording.size, "region")?;
    let mut search = Search {
        readers,
        recording,
        text,
        region,
        remembered: Vec::new(),
        matches: Vec::new(),
        reached: start,
        states_read: 0,
        is_cut_short: false,
    };
    let is_complete = call.in_time(search.until(end, call)).await.transpose()?.is_some();
    let Search { mut matches, reached, states_read, is_cut_short, .. } = search;
    matches.iter_mut().for_each(|found| found.until = found.until.or(Some(tenths(reached))));
    let summary = format!(
        "Found {} {} from {} to {}, reading {}.",
        quote(text),
        plural(matches.len(), "time"),
        clock(start),
        clock(reached),
        plural(states_read, "frame")
    );
    let outcome =
        Outcome::new(Code::OcrOnly, summary, MAY_BE_MISSED)
            .noting((!is_complete).then_some("The time ran out: pass `next_start` as `start` to go on."))
            .noting(is_cut_short.then(|| {
                format!("The file is damaged or cut short: nothing after {} could be searched.", clock(reached))
            }))
            .screening(matches.iter().map(|found| found.place.line.as_str()).collect::<Vec<_>>().join("\n"));
    let next_start = (!is_complete).then(|| tenths(reached));
    Ok(outcome.about(facts).with(Found { match_count: matches.len(), matches, next_start, ..Found::default() }))
}

fn tenths(seconds: f64) -> f64 {
    (seconds * 10.0).round() / 10.0
}

impl Search<'_> {
    async fn until(&mut self, end: f64, call: &Call) -> Result<()> {
        let mut states = States::default();
        while self.reached < end {
            let (from, to, mut new) = (self.reached, (self.reached + STRETCH).min(end), Vec::new());
            let skimmed = self
                .recording
                .skim(self.region, from..to, |seconds, frame| new.extend(states.offer(seconds, frame)))
                .await?;
            let has_ended = skimmed.end + 1.0 < to;
            new.extend((has_ended || to >= end).then(|| states.finish()).flatten());
            for state in new {
                self.reached = state.since.max(from);
                self.add(state).await?;
                call.progress.report(self.reached as usize, end.min(f64::from(u32::MAX)) as usize, "seconds");
            }
            // A recording that does not state its length ends where its frames do.
            self.is_cut_short = has_ended && skimmed.is_damaged;
            self.reached = match has_ended {
                true if end.is_infinite() || self.is_cut_short => skimmed.end,
                true => end,
                false => to,
            };
            if has_ended {
                break;
            }
        }
        Ok(())
    }

    async fn add(&mut self, state: State) -> Result<()> {
        let known = self.remembered.iter().position(|(frame, _)| states::look_alike(frame, &state.frame));
        let place = match known {
            Some(at) => self.remembered.remove(at).1,
            None if self.is_still_absent(&state).await? => None,
            None => {
                self.states_read += 1;
                self.read(self.region, state.at).await?
            }
        };
        let since = Some(tenths(state.since));
        match (self.matches.last_mut().filter(|last| last.until.is_none()), &place) {
            (Some(open), None) => open.until = since,
            (None, Some(place)) => self.matches.push(Match { seconds: since, ..place.clone().into() }),
            _ => {}
        }
        self.remembered.insert(0, (state.frame, place));
        self.remembered.truncate(MOST_REMEMBERED);
        Ok(())
    }

    /// Most states differ by a pointer that has stopped or a typed word, so the rows that changed are read first.
    async fn is_still_absent(&self, state: &State) -> Result<bool> {
        let Some((before, None)) = self.remembered.first() else { return Ok(false) };
        let Some(band) = states::changed_band(before, &state.frame, self.region) else { return Ok(false) };
        Ok(band.height() * 2 < self.region.height() && self.read(band, state.at).await?.is_none())
    }

    async fn read(&self, region: Rect, at: f64) -> Result<Option<g6_judge::Match>> {
        let frame = self.recording.sharpest(region, at).await?;
        let reading = self.readers.read_drawn(frame).await?;
        Ok(g6_judge::find(&[reading.into()], self.text).into_iter().next())
    }
}
