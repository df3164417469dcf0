//! Who is calling, and what one call may use.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use tokio::time::{Duration, Instant};

use super::Grant;
use crate::config::Config;
use crate::document::Limits;
use crate::error::{Code, Error, Result};
use crate::model::Model;
use crate::picture::{Budget, Picture, Size};
use crate::read::Memory;
use crate::reply::{Done, Form, Output};
use crate::resources::{Resources, Share};
use crate::source::loaded::Loaded;
use crate::source::media::Target;
use crate::source::places::Places;
use crate::source::{self, Opened, Source};
use crate::text::json_len;

pub enum Caller {
    /// Over MCP, with the entries of `G6_MCP_SENSITIVE`.
    Agent { sensitive: Vec<String> },
    /// On the command line: not gated, and not confined to folders.
    Person,
}

/// What a command sets for all of its calls.
#[derive(Default)]
pub struct Options {
    pub folders: Vec<PathBuf>,
    pub form: Form,
    pub deadline: Option<Duration>,
    /// Where spreadsheets go, whatever the key file says.
    pub spreadsheets: Option<PathBuf>,
}

/// What lasts from call to call.
pub struct Session {
    pub caller: Caller,
    pub options: Options,
    /// The folders that the client offers.
    pub roots: Mutex<Vec<PathBuf>>,
    pub loaded: Loaded,
    pub resources: Arc<Resources>,
    pub readings: Arc<Memory>,
    pub(super) put_aside: super::outlasting::PutAside,
    pub papers: super::ctx_vision::save::papers::Remembered,
}

impl Session {
    pub fn new(caller: Caller, options: Options) -> Arc<Self> {
        Arc::new(Self {
            caller,
            options,
            roots: Mutex::default(),
            loaded: Loaded::default(),
            resources: Resources::new(),
            readings: Arc::default(),
            put_aside: Default::default(),
            papers: Default::default(),
        })
    }

    /// Whether `entry`, a `component.op`, is listed by itself or by its component.
    pub fn allows(&self, entry: &str) -> bool {
        let Caller::Agent { sensitive } = &self.caller else { return true };
        sensitive.iter().any(|listed| listed == entry || entry.split('.').next() == Some(listed))
    }
}

/// How far a long call has come, for its client to show.
#[derive(Clone, Default)]
pub struct Progress(Arc<Mutex<Option<String>>>);

impl Progress {
    pub fn report(&self, done: usize, total: usize, things: &str) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(format!("{done} of {total} {things}"));
    }

    pub(super) fn follow(&self, other: &Self) {
        if let Some(latest) = other.latest() {
            *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(latest);
        }
    }

    pub fn latest(&self) -> Option<String> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

/// What comes with one request, beside its arguments.
#[derive(Default)]
pub struct Attachments {
    /// The memory that large arguments were admitted with.
    pub share: Option<Share>,
    /// Bytes of the request that the transport repeats in its reply.
    pub echo_bytes: usize,
    pub progress: Progress,
    /// The folder that a new picture goes into, if not the media folder.
    pub destination: Option<PathBuf>,
    /// Whether the client shows the review's view for this call.
    pub has_a_view: bool,
}

pub struct Call {
    pub has_a_view: bool,
    pub destination: Option<PathBuf>,
    pub progress: Progress,
    pub session: Arc<Session>,
    pub config: Arc<Config>,
    /// When the call must have answered.
    pub deadline: Option<Instant>,
    stop: Option<Instant>,
    /// Bytes of the reply that echo the request.
    echo_bytes: usize,
    /// The memory of large arguments, given back once they are decoded.
    arguments: Mutex<Option<Share>>,
}

impl Call {
    pub fn new(
        session: Arc<Session>,
        Attachments { share, echo_bytes, progress, destination, has_a_view }: Attachments,
    ) -> Self {
        let roots = session.roots.lock().unwrap_or_else(PoisonError::into_inner).clone();
        /// What is kept back for the reply, or a quarter of the time if that is less.
        const FOR_THE_REPLY: Duration = Duration::from_secs(2);
        Self {
            deadline: session.options.deadline.map(|time| Instant::now() + time),
            stop: session.options.deadline.map(|time| Instant::now() + time - FOR_THE_REPLY.min(time / 4)),
            config: Config::with(&session.options.folders, &roots).into(),
            session,
            progress,
            echo_bytes,
            has_a_view,
            arguments: share.into(),
            destination,
        }
    }

    /// For a part of its work, with a progress of its own.
    pub fn without_deadline(&self) -> Self {
        Self {
            destination: self.destination.clone(),
            has_a_view: self.has_a_view,
            progress: Progress::default(),
            session: self.session.clone(),
            config: self.config.clone(),
            deadline: None,
            stop: None,
            echo_bytes: self.echo_bytes,
            arguments: Mutex::default(),
        }
    }

    pub fn is_person(&self) -> bool {
        matches!(self.session.caller, Caller::Person)
    }

    /// When work that can end early must do so, to leave time for the reply.
    pub fn time_to_stop(&self) -> Option<Instant> {
        self.stop
    }

    /// Nothing if the time to stop comes first.
    pub async fn in_time<T>(&self, job: impl Future<Output = T>) -> Option<T> {
        match self.time_to_stop() {
            Some(stop) => tokio::time::timeout_at(stop, job).await.ok(),
            None => Some(job.await),
        }
    }

    /// Ends `job` with a refusal at the deadline, which drops its requests and programs.
    pub async fn by_the_deadline<T>(&self, job: impl Future<Output = Result<T>>) -> Result<T> {
        let Some(deadline) = self.deadline else { return job.await };
        tokio::time::timeout_at(deadline, job).await.unwrap_or_else(|_| Err(self.too_late()))
    }

    pub fn too_late(&self) -> Error {
        Code::Deadline.error(
            format!(
                "The call was not done within the server's deadline of {} s.",
                self.session.options.deadline.unwrap_or_default().as_secs()
            ),
            "Ask for less at a time: fewer `pages`, a `region`, or one call after another. Pages that were read are \
             remembered, so calling again gets further.",
        )
    }

    /// Where spreadsheets go.
    pub fn output_folder(&self) -> PathBuf {
        self.session
            .options
            .spreadsheets
            .clone()
            .or_else(|| self.config.output.clone())
            .unwrap_or_else(|| self.config.media())
    }

    /// The refusal for what needs `grant`, unless the caller has it.
    pub fn denial(&self, grant: Grant) -> Option<Error> {
        (!self.session.allows(grant.entry)).then(|| grant.denial("This call"))
    }

    pub fn places(&self) -> Places {
        Places::new(&self.config, self.is_person())
    }

    pub async fn open(&self, source: Source, limits: Limits) -> Result<Opened> {
        self.open_all(vec![source], limits).await?.pop().ok_or_else(|| Error::internal("no file was opened"))
    }

    pub async fn open_all(&self, sources: Vec<Source>, limits: Limits) -> Result<Vec<Opened>> {
        let mut stills = Vec::new();
        for source in sources {
            stills.push(Box::pin(super::frames::picked(self, source, limits)).await?);
        }
        let opened = source::open_all(stills, &self.places(), limits, &self.session.resources).await;
        self.arguments.lock().unwrap_or_else(PoisonError::into_inner).take();
        opened
    }

    pub async fn model(&self) -> Result<Model> {
        let model = Model::that_sees(self.config.model.clone()?).await?;
        let model = if self.is_person() { model.patient() } else { model };
        Ok(model.holding(self.session.resources.model_turns.turn().await))
    }

    pub fn in_media(&self, name: Option<String>, stem: String, overwrite: bool) -> Target {
        let folder = self.destination.clone().unwrap_or_else(|| self.config.media());
        Target { folder, name, stem, overwrite }
    }

    /// The most text that a reply could hold. A terminal takes any amount.
    pub fn room_for_text(&self) -> usize {
        if self.is_person() { usize::MAX } else { self.session.options.form.most_bytes() }
    }

    /// The largest picture that the client is shown.
    pub fn bounds(&self) -> Size {
        Size::new(self.config.view.max_width, self.config.view.max_height)
    }

    /// What `max_reply_bytes` leaves for a picture beside `text_bytes` of an op's own.
    pub fn budget(&self, text_bytes: usize) -> Budget {
        /// The reply's fixed fields and JSON-RPC's.
        const ENVELOPE: usize = 1000;
        let left = self.config.view.max_reply_bytes.saturating_sub(ENVELOPE + self.echo_bytes + text_bytes);
        Budget { bytes: left / 4 * 3, jpeg_quality: self.config.view.jpeg_quality }
    }

    /// Adds a picture to a finished answer, or says on its card why there is no room for one.
    pub async fn attach<T: Output>(&self, mut done: Done<T>, picture: Option<Picture>) -> Result<Done<T>> {
        /// The most that the card's fixed parts, the evidence and `result.picture` take.
        const AROUND_THE_OUTPUT: usize = 3000;
        let Some(picture) = picture else { return Ok(done) };
        let (budget, pixels) = (self.budget(AROUND_THE_OUTPUT), picture.size().pixels());
        let most_text = self.session.options.form.most_bytes();
        let prepare = move || {
            // The reply's JSON is escaped once more as the text of its block, which can double it.
            let text = (json_len(&done.output.fields()) + done.outcome.message().len()).min(most_text) * 2;
            done.outcome = match picture.prepare(Budget { bytes: budget.bytes.saturating_sub(text), ..budget }) {
                Ok(prepared) => done.outcome.showing(prepared),
                Err(error) => done.outcome.noting([error.to_string()]),
            };
            Ok(done)
        };
        self.session.resources.heavy(pixels * 4, prepare).await
    }
}
