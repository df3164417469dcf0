//! The command line: the server, `invoke`, and commands for people that run the same ops.

mod arguments;
mod check;
mod data;
mod doctor;
mod files;
mod find;
mod layout_picture;
mod ledger;
mod marks;
mod output;
mod read;
mod reader_files;
mod redact;
mod report;
mod setup;
mod text;

use std::io;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use clap::{CommandFactory, Parser};
use serde::Serialize;
use serde_json::Value;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use self::arguments::{Cli, Command, Saving, Serve, SetupTarget};
use self::output::Style;
use crate::config::environment;
use crate::document::worker;
use crate::error::{Code, Error, Result};
use crate::ops::ctx_vision::compare::Compared;
use crate::ops::{Attachments, Call, Caller, Options, Session};
use crate::registry::{self, Request};
use crate::reply::{Form, Heading, Reply};
use crate::work;

/// Far more than the jobs that the pools let run at once; the rest are brief, and queue.
const MOST_THREADS: usize = 96;

/// Runs the `g6-vision` command with this process's arguments.
///
/// `limit_heap` must cap the process's heap at the given number of bytes. It is called only in the child copy of the
/// program that draws an SVG or a PDF.
pub fn run(limit_heap: fn(usize)) -> ExitCode {
    // Neither cmd nor PowerShell expands `*.pdf`.
    let ending = match Cli::parse_from(wild::args_os()).command.unwrap_or(Command::Serve(Serve::default())) {
        Command::Worker => worker::child::serve(limit_heap).is_ok().into(),
        command => run_until_stopped(command).unwrap_or_else(|error| {
            output::complain(&error.to_string());
            Ending::Refused
        }),
    };
    ExitCode::from(if output::was_lost() { Ending::Refused } else { ending } as u8)
}

/// The exit code. A command line that cannot be parsed ends with 2.
enum Ending {
    Done = 0,
    Refused = 1,
    /// A reading is contradicted, or pictures differ that should not.
    Failed = 3,
}

impl From<bool> for Ending {
    fn from(succeeded: bool) -> Self {
        if succeeded { Self::Done } else { Self::Refused }
    }
}

fn run_until_stopped(command: Command) -> Result<Ending> {
    // Libraries log whole requests, which may hold a key or a picture, so only this crate's log is kept.
    let levels =
        Targets::new().with_target(env!("CARGO_CRATE_NAME"), environment::log_level()).with_default(LevelFilter::OFF);
    tracing_subscriber::registry().with(tracing_subscriber::fmt::layer().with_writer(io::stderr)).with(levels).init();
    let runtime = tokio::runtime::Builder::new_current_thread()
        .thread_keep_alive(work::THREAD_LIFE)
        .max_blocking_threads(MOST_THREADS)
        .enable_all()
        .build()
        .map_err(Error::internal)?;
    let succeeded = runtime.block_on(async {
        tokio::select! {
            succeeded = Box::pin(perform(command)) => succeeded,
            () = asked_to_stop() => Ok(Ending::Refused),
        }
    });
    // This drops every call, which ends its programs, and does not wait for a read of stdin that may never return.
    runtime.shutdown_background();
    succeeded
}

async fn asked_to_stop() {
    #[cfg(unix)]
    {
        use tokio::signal::unix::{SignalKind, signal};
        if let (Ok(mut terminate), Ok(mut hang_up)) = (signal(SignalKind::terminate()), signal(SignalKind::hangup())) {
            return tokio::select! {
                _ = terminate.recv() => (),
                _ = hang_up.recv() => (),
                Ok(()) = tokio::signal::ctrl_c() => (),
            };
        }
    }
    if tokio::signal::ctrl_c().await.is_err() {
        std::future::pending().await
    }
}

async fn perform(command: Command) -> Result<Ending> {
    let person = Person(Session::new(Caller::Person, Options::default()));
    let draws = |saving: &Saving| [("draw", saving.output.is_some().into())];
    let succeeded = match command {
        Command::Serve(Serve { folder, output, brief, deadline }) => {
            // A bundle's folder picker, left empty, passes an empty argument.
            let folders = folder.into_iter().filter(|folder| !folder.is_empty()).map(Into::into).collect();
            // It passes its default, ${DOCUMENTS}, unreplaced, and for an emptied setting that setting's name.
            let spreadsheets =
                output.and_then(|folder| match folder.is_empty() || folder.to_string_lossy().starts_with("${") {
                    true => environment::documents_folder(),
                    false => std::path::absolute(environment::expand_home(folder.as_ref())).ok(),
                });
            let form = if brief { Form::Brief } else { Form::Envelope };
            let options = Options { folders, form, deadline: deadline.map(Duration::from_secs), spreadsheets };
            crate::mcp::serve(Session::new(Caller::Agent { sensitive: environment::sensitive_entries() }, options))
                .await;
            Ok(true)
        }
        Command::Load(load) => {
            let reply = person.invoke("image_context", "load_image", &load, []).await;
            output::finish(reply, Style::of(&load.common.basics), &load.saving, true)
        }
        Command::Describe(describe) => {
            let reply = person.invoke("ctx_vision", "describe", &describe, []).await;
            output::finish(reply, Style::of(&describe.asking.common.basics), &Saving::default(), false)
        }
        Command::Answer(answer) => {
            let reply = person.invoke("ctx_vision", "answer", &answer, []).await;
            output::finish(reply, Style::of(&answer.asking.common.basics), &Saving::default(), false)
        }
        Command::Objects(objects) => {
            let reply = person.invoke("ctx_vision", "detect_objects", &objects, draws(&objects.saving)).await;
            output::finish(reply, Style::of(&objects.asking.common.basics), &objects.saving, false)
        }
        Command::Compare(compare) => {
            let reply = person.invoke("ctx_vision", "compare", &compare, draws(&compare.saving)).await;
            let fails = compare.fail_on_change && reply.output::<Compared>().is_some_and(Compared::has_changes);
            let is_answered = output::finish(reply, Style::of(&compare.asking.common.basics), &compare.saving, false)?;
            return Ok(if is_answered && fails { Ending::Failed } else { is_answered.into() });
        }
        Command::Read(read) => read::run(&person, &read).await,
        Command::Check(check) => return check::run(&person, &check).await,
        Command::Find(find) => find::run(&person, &find).await,
        Command::Data(data) => data::run(&person, &data).await,
        Command::Review { workbook } => {
            let reply = person
                .invoke("ctx_vision", "review", &serde_json::json!({"workbook": workbook.to_string_lossy()}), [])
                .await;
            output::finish(reply, Style::Readable, &Saving::default(), false)
        }
        Command::Redact(redact) => redact::run(&person, &redact).await,
        Command::Text(text) => text::run(&person, &text).await,
        Command::Invoke { component, op, json, saving } => {
            let reply = match json_argument(json).await {
                Ok(arguments) => registry::invoke(&person.0, Request::new(&component, &op, arguments)).await,
                Err(error) => Reply::new(Heading::new(&component, &op), Err(error)),
            };
            output::finish(reply, Style::Json, &saving, false)
        }
        Command::Doctor => Ok(doctor::run().await),
        Command::Setup(setup) if setup.target == SetupTarget::Reader => {
            reader_files::install(setup.from, setup.url).await.map(|()| true)
        }
        Command::Setup(setup) => setup::run(setup.target).await.map(|()| true),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "g6-vision", &mut script);
            output::say(String::from_utf8_lossy(&script).trim_end());
            Ok(true)
        }
        Command::Reference => {
            output::say(registry::reference().map_err(Error::internal)?.trim_end());
            Ok(true)
        }
        Command::Marks { file } => marks::print(&person, &file).await.map(|()| true),
        Command::Worker => Err(Error::internal("a worker needs no runtime")),
    };
    succeeded.map(Ending::from)
}

async fn json_argument(json: Option<String>) -> Result<serde_json::Map<String, Value>> {
    let text = match json.as_deref() {
        Some("-") => {
            crate::work::blocking(|| {
                io::read_to_string(io::stdin()).map_err(|e| registry::not_an_object(&format!(" ({e})")))
            })
            .await?
        }
        other => other.unwrap_or_default().into(),
    };
    registry::from_json_text(&text)
}

/// Runs ops for the person at the terminal.
struct Person(Arc<Session>);

impl Person {
    /// For a command that uses the parts of an op.
    fn call(&self) -> Call {
        Call::new(self.0.clone(), Attachments::default())
    }

    /// The op's arguments are the fields of `arguments`, and `more`.
    async fn invoke<const N: usize>(
        &self,
        component: &str,
        op: &str,
        arguments: &impl Serialize,
        more: [(&str, Value); N],
    ) -> Reply {
        self.invoke_with(component, op, arguments, more, Attachments::default()).await
    }

    async fn invoke_with<const N: usize>(
        &self,
        component: &str,
        op: &str,
        arguments: &impl Serialize,
        more: [(&str, Value); N],
        attachments: Attachments,
    ) -> Reply {
        let Ok(Value::Object(mut arguments)) = serde_json::to_value(arguments) else {
            let error = Code::Input.error("A path is not valid Unicode.", "Rename the file.");
            return Reply::new(Heading::new(component, op), Err(error));
        };
        arguments.extend(more.map(|(name, value)| (name.to_owned(), value)));
        registry::invoke(&self.0, Request { attachments, ..Request::new(component, op, arguments) }).await
    }
}
