//! Child programs: found, run under a time limit in a clean environment, and ended with their call.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Output, Stdio};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, Command};

use crate::config::environment;
use crate::text;

const MAX_STDOUT: u64 = 512 << 20;
const MAX_STDERR: u64 = 64 << 10;

pub enum Failure {
    NotStarted(io::Error),
    TimedOut,
}

/// The first of `names` on PATH, else the first of `places` that exists: desktop clients pass on a short PATH.
pub fn find(names: &[&str], places: &[&str]) -> Option<PathBuf> {
    names.iter().chain(places).find_map(|name| which::which(environment::expand_home(Path::new(name))).ok())
}

pub fn command(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.env_clear().envs(environment::for_children());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
    #[cfg(unix)]
    command.process_group(0);
    command
}

/// Feeds `input` to the program and collects its output. Dropping the future ends the program and its own children.
pub async fn run(mut command: Command, input: &[u8], limit: Duration) -> Result<Output, Failure> {
    let mut child = command.spawn().map_err(Failure::NotStarted)?;
    let _group = Group(child.id());
    let finished = tokio::time::timeout(limit, talk_to(&mut child, input)).await;
    finished.map_err(|_| Failure::TimedOut)?.map_err(Failure::NotStarted)
}

async fn talk_to(child: &mut Child, input: &[u8]) -> io::Result<Output> {
    let stdin = child.stdin.take();
    let feed = async {
        if let Some(mut stdin) = stdin {
            // A program that stops reading explains itself through its exit status.
            let _ = stdin.write_all(input).await;
        }
    };
    let (stdout, stderr) = (collect(child.stdout.take(), MAX_STDOUT), collect(child.stderr.take(), MAX_STDERR));
    let ((), stdout, stderr) = tokio::join!(feed, stdout, stderr);
    Ok(Output { status: child.wait().await?, stdout: stdout?, stderr: stderr? })
}

async fn collect(pipe: Option<impl AsyncRead + Unpin>, cap: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if let Some(mut pipe) = pipe {
        (&mut pipe).take(cap).read_to_end(&mut bytes).await?;
        tokio::io::copy(&mut pipe, &mut tokio::io::sink()).await?;
    }
    Ok(bytes)
}

/// A failed program's exit status and what it wrote to stderr.
pub fn complaint(output: &Output) -> String {
    let said = text::clip(&String::from_utf8_lossy(&output.stderr), 400);
    if said.is_empty() { output.status.to_string() } else { format!("{}: {said}", output.status) }
}

/// The child's process group, which holds whatever a wrapper script or a browser started.
struct Group(#[cfg_attr(not(unix), allow(dead_code))] Option<u32>);

#[cfg(unix)]
impl Drop for Group {
    fn drop(&mut self) {
        use rustix::process::{Pid, Signal, kill_process_group};
        if let Some(leader) = self.0.and_then(|id| Pid::from_raw(id.try_into().ok()?)) {
            let _ = kill_process_group(leader, Signal::KILL);
        }
    }
}
