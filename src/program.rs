//! Child programs: found, run under a time limit in a clean environment, and ended with their call.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Output, Stdio};
use std::time::Duration;

use process_wrap::tokio::{ChildWrapper, CommandWrap, KillOnDrop};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout, Command};

use crate::config::environment;
use crate::text;

const MAX_STDOUT: u64 = 512 << 20;
pub const MAX_STDERR: u64 = 64 << 10;

pub enum Failure {
    NotStarted(io::Error),
    TimedOut,
}

/// The first of `names` on PATH, else the first of `places` that exists: desktop clients pass on a short PATH.
pub fn find(names: &[&str], places: &[&str]) -> Option<PathBuf> {
    names.iter().chain(places).find_map(|name| named(Path::new(name)))
}

/// By its path, or by its name on PATH. Clients on Windows pass on no `PATHEXT`, so its ending is tried too.
pub fn named(name: &Path) -> Option<PathBuf> {
    let path = environment::expand_home(name);
    which::which(&path).or_else(|_| which::which(path.with_added_extension(std::env::consts::EXE_EXTENSION))).ok()
}

pub fn command(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.env_clear().envs(environment::for_children());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// A program that was started. Dropping this ends it, and whatever a wrapper script or a browser started in turn.
pub struct Running {
    child: Box<dyn ChildWrapper>,
    pub stdin: Option<ChildStdin>,
    pub stdout: ChildStdout,
    pub stderr: ChildStderr,
}

impl Running {
    pub fn start(command: Command) -> io::Result<Self> {
        let mut command = CommandWrap::from(command);
        command.wrap(KillOnDrop);
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::tokio::JobObject);
        let mut child = command.spawn()?;
        let pipes = child.stdout().take().zip(child.stderr().take());
        let (stdout, stderr) = pipes.ok_or_else(|| io::Error::other("it has no pipes"))?;
        Ok(Self { stdin: child.stdin().take(), stdout, stderr, child })
    }

    /// Feeds `input` to the program and collects its output until it ends.
    pub async fn finish(&mut self, input: &[u8]) -> io::Result<Output> {
        let stdin = self.stdin.take();
        let feed = async {
            if let Some(mut stdin) = stdin {
                // A program that stops reading explains itself through its exit status.
                let _ = stdin.write_all(input).await;
            }
        };
        let (stdout, stderr) = (collect(&mut self.stdout, MAX_STDOUT), collect(&mut self.stderr, MAX_STDERR));
        let ((), stdout, stderr) = tokio::join!(feed, stdout, stderr);
        Ok(Output { status: self.child.inner_mut().wait().await?, stdout: stdout?, stderr: stderr? })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.start_kill();
    }
}

/// Feeds `input` to the program and collects its output. Dropping the future ends the program.
pub async fn run(command: Command, input: &[u8], limit: Duration) -> Result<Output, Failure> {
    let mut running = Running::start(command).map_err(Failure::NotStarted)?;
    let finished = tokio::time::timeout(limit, running.finish(input)).await;
    finished.map_err(|_| Failure::TimedOut)?.map_err(Failure::NotStarted)
}

/// The first `cap` bytes. The rest is read too, or the program would wait for ever to write it.
pub async fn collect(mut pipe: impl AsyncRead + Unpin, cap: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    (&mut pipe).take(cap).read_to_end(&mut bytes).await?;
    tokio::io::copy(&mut pipe, &mut tokio::io::sink()).await?;
    Ok(bytes)
}

/// A failed program's exit status and what it wrote to stderr.
pub fn complaint(output: &Output) -> String {
    let said = text::clip(&String::from_utf8_lossy(&output.stderr), 400);
    if said.is_empty() { output.status.to_string() } else { format!("{}: {said}", output.status) }
}

/// Lets a whole picture go into the pipe at once, instead of 64 KiB at a time.
pub fn widen_stdout() {
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(std::io::stdout(), 1 << 20);
}
