use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::said::{Hearing, Said};
use super::subject::{Needs, Subject};
use super::witness::Checking;
use super::{Asking, SHORT_ANSWER_TOKENS, passages};
use crate::error::Result;
use crate::model::{self, Model, Question, prompts};
use crate::ops::reading::{Job, START_TESSERACT};
use crate::ops::{Call, Op, Pages, Permission, Region, require_words};
use crate::reply::{Done, Output, Part};
use crate::source::Opened;
use crate::work;

/// Enough for an answer that is spread over a report, and few enough for a small model's context.
const MOST_PAGES_SHOWN: usize = 4;

#[derive(Deserialize, JsonSchema)]
pub struct Answer {
    #[serde(flatten)]
    asking: Asking,
    /// What to ask about the picture.
    #[schemars(length(max = 20000))]
    question: String,
    /// Such as "all" or "1-30". Of more than four, the model gets those that bear on the question. The first by default.
    pages: Option<Pages>,
    #[serde(flatten)]
    checking: Checking,
}

#[derive(Serialize, JsonSchema)]
pub struct Answered {
    #[serde(flatten)]
    said: Said,
    /// With `pages`: those that the model was shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pages_used: Option<Vec<u32>>,
}

impl Output for Answered {
    fn parts(&mut self) -> Vec<Part<'_>> {
        self.said.parts()
    }

    fn lines(&self) -> Vec<String> {
        self.said.lines()
    }
}

/// The pages to show, the likeliest first, and how they were chosen.
struct Choice {
    pages: Vec<u32>,
    notes: Vec<String>,
}

impl Op for Answer {
    type Output = Answered;

    const NAME: &'static str = "answer";
    const SUMMARY: &'static str = "Asks the configured model about a picture or a whole PDF, and checks its answer.";
    const EXAMPLE: &'static str = r#"{"file_path": "media/chart.png", "question": "Which quarter is highest?"}"#;
    const PERMISSION: Permission = Permission::NeededLater("Tesseract as its reader", START_TESSERACT);

    fn check(&self) -> Result<()> {
        require_words("question", &self.question).and(self.checking.readers.check())
    }

    async fn run(self, call: &Call) -> Result<Done<Answered>> {
        let (witness, model) = (self.checking.witness(call)?, call.model().await?);
        let (Asking { mut picture, region, max_tokens }, has_pages) = (self.asking, self.pages.is_some());
        let pages = Pages::chosen(self.pages, &mut picture, None)?;
        let opened = call.open(picture, if has_pages { witness.limits().and_read() } else { witness.limits() }).await?;
        witness.may_read(&opened)?;
        let search = Search { question: &self.question, checking: &self.checking, region };
        let Choice { pages, notes } = search.among(call, &opened, pages.of(opened.document())?).await?;

        let mut in_order = pages.clone();
        in_order.sort_unstable();
        let mut subject = Subject::of(&opened, in_order.clone(), region, Needs::for_model(&model)).await?;
        let asked = ask(&model, &mut subject, pages[0], &self.question, max_tokens.unwrap_or(SHORT_ANSWER_TOKENS));
        let (answer, testimony) = tokio::try_join!(asked, witness.read(call, opened, in_order, region))?;

        let hearing =
            Hearing { model: &model, question: &self.question, witness: &witness, testimonies: vec![testimony] };
        let Done { outcome, output } = hearing.of(answer).await?;
        let is_narrowed = subject.pages.len() < pages.len();
        let outcome = subject.recorded_in(outcome).noting(notes).noting(
            is_narrowed.then_some("The model's server takes one picture at a time, so it got only the likeliest page."),
        );
        Ok(outcome.with(Answered { said: output, pages_used: has_pages.then_some(subject.pages) }))
    }
}

/// If the server takes only one picture, `subject` is cut down to its `likeliest` page.
async fn ask(
    model: &Model,
    subject: &mut Subject,
    likeliest: u32,
    question: &str,
    max_tokens: u32,
) -> Result<model::Answer> {
    if subject.pages.len() > 1 {
        let prompt = prompts::framed(&prompts::of_pages(&subject.pages, question), false);
        let question = Question { pictures: &subject.for_model, prompt: &prompt, max_tokens, schema: None };
        if let Some(answer) = model.ask_about_several(question).await? {
            return Ok(answer);
        }
        subject.keep_only(likeliest);
    }
    let prompt = prompts::framed(question, subject.is_sheet());
    model.ask(Question { pictures: &subject.for_model, prompt: &prompt, max_tokens, schema: None }).await
}

struct Search<'a> {
    question: &'a str,
    checking: &'a Checking,
    region: Option<Region>,
}

impl Search<'_> {
    async fn among(&self, call: &Call, opened: &Opened, pages: Vec<u32>) -> Result<Choice> {
        if pages.len() <= MOST_PAGES_SHOWN {
            return Ok(Choice { pages, notes: Vec::new() });
        }
        let readers = self.checking.readers.find(call)?.without_illustrations();
        let (facts, first) = (opened.facts().await, pages[..MOST_PAGES_SHOWN].to_vec());
        let (opened, region, question) = (opened.clone(), self.region, self.question.to_owned());
        let key = format!("{} {pages:?} {region:?} {} {question}", facts.sha256, readers.settings);
        let search = async move |call: Call| {
            let read = Job { readers: &readers, opened, facts: &facts, pages, region }.read_in_time(&call).await?;
            work::blocking(move || Ok((passages::ranked(passages::of(&read.readings, 0), &question), read.gap()))).await
        };
        let (best, gap) = call.outlasting(&key, search).await?;
        let mut pages = Vec::new();
        for page in best.iter().map(|passage| passage.place.page) {
            if !pages.contains(&page) && pages.len() < MOST_PAGES_SHOWN {
                pages.push(page);
            }
        }
        let (pages, how) = match pages.is_empty() {
            true => (
                first,
                "No page has the question's words, so the model got the first ones. Ask in the document's own words.",
            ),
            false => (pages, "The model got only the pages that share most words with the question."),
        };
        Ok(Choice { pages, notes: [how.into()].into_iter().chain(gap).collect() })
    }
}
