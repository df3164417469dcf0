//! `setup CLIENT`: the home folder, and a client's configuration to paste.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind, IsTerminal};

use serde::Serialize;

use super::arguments::SetupTarget;
use super::output::{complain, say};
use super::reader_files;
use crate::config::{Config, environment};
use crate::error::{Code, Error, Result};
use crate::read::ppocr::files;
use crate::source::media::write_whole;
use crate::work;

const NAME: &str = "g6-vision";
const ALLOWED: &str = "ctx_vision.extract_text";
const KEY_FILE: &str = include_str!("../../config.example.toml");

#[derive(Serialize)]
struct Server {
    #[serde(skip_serializing_if = "Option::is_none")]
    r#type: Option<&'static str>,
    command: String,
    args: Vec<&'static str>,
    /// Codex would otherwise give up on a slow model before the server does.
    #[serde(skip_serializing_if = "Option::is_none")]
    tool_timeout_sec: Option<u32>,
    env: BTreeMap<&'static str, String>,
}

/// Only the configuration goes to stdout, so that it can be piped.
pub async fn run(client: SetupTarget) -> Result<()> {
    let config = Config::load();
    let (media, key_file) = (config.media(), config.key_file());
    let failed = |error: io::Error| {
        Code::ConfigInvalid.error(
            format!("{} cannot be set up: {error}.", config.home.display()),
            "Check its permissions, or set G6_HOME.",
        )
    };
    std::fs::create_dir_all(&media).map_err(failed)?;
    let state = match write_whole(&key_file, KEY_FILE.as_bytes(), false) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => "left as it is",
        written => written.map(|()| "created; name a vision model in it if you want one").map_err(failed)?,
    };
    complain(&format!("Media folder: {}\nKey file: {} ({state})\n", media.display(), key_file.display()));

    let mut env = BTreeMap::from([(environment::SENSITIVE, ALLOWED.to_owned())]);
    env.extend(environment::variable("G6_HOME").map(|_| ("G6_HOME", config.home.display().to_string())));
    let server = Server {
        r#type: (client == SetupTarget::Vscode).then_some("stdio"),
        command: environment::own_binary().map_err(Error::internal)?.display().to_string(),
        args: arguments_for(client),
        tool_timeout_sec: (client == SetupTarget::Codex).then_some(180),
        env,
    };
    let under = |key| BTreeMap::from([(key, BTreeMap::from([(NAME, &server)]))]);
    let json = |key| serde_json::to_string_pretty(&under(key)).map_err(Error::internal);
    let (instruction, configuration) = match client {
        SetupTarget::ClaudeCode => ("Run this:", claude_command(&server)),
        SetupTarget::Codex => {
            ("Add this to ~/.codex/config.toml:", toml::to_string(&under("mcp_servers")).map_err(Error::internal)?)
        }
        SetupTarget::Cursor => ("Merge this into ~/.cursor/mcp.json:", json("mcpServers")?),
        SetupTarget::Gemini => ("Merge this into ~/.gemini/settings.json:", json("mcpServers")?),
        SetupTarget::Antigravity => ("Merge this into ~/.gemini/config/mcp_config.json:", json("mcpServers")?),
        SetupTarget::Opencode => ("Merge this into ~/.config/opencode/opencode.json:", opencode(&server)),
        SetupTarget::Vscode => {
            ("Merge this into .mcp.json in your project, or ~/.copilot/mcp-config.json for all:", json("mcpServers")?)
        }
        _ => (
            "Merge this into claude_desktop_config.json (Settings, Developer, Edit Config), and restart Claude \
             Desktop:",
            json("mcpServers")?,
        ),
    };
    complain(instruction);
    say(configuration.trim_end());
    complain(&format!("\n{}", how_to_allow(client)));
    complain(&format!(
        "{}={ALLOWED} allows the agent to run extract_text, and to start Tesseract on this machine. It allows no \
         download, upload or browser. Leave it out to forbid those too.",
        environment::SENSITIVE
    ));

    if client == SetupTarget::ClaudeDesktop {
        complain("Claude Desktop has no project folder: name your picture folders under [workspace] in the key file.");
        if cfg!(windows) {
            complain(
                r"If it does not start the server, the file that it reads is in %LOCALAPPDATA%\Packages\Claude_*\LocalCache\Roaming\Claude.",
            );
        }
    }
    if files::folder(&config.ocr).is_err() {
        offer_the_reader().await?;
    }
    complain("Then run `g6-vision doctor`.");
    Ok(())
}

/// Only a person at a terminal is asked. A script is told the command, and nothing is downloaded unasked.
async fn offer_the_reader() -> Result<()> {
    complain("To read and check photos and scans, run `g6-vision setup reader` once. It downloads 31 MB.");
    if !(io::stdin().is_terminal() && io::stdout().is_terminal() && io::stderr().is_terminal()) {
        return Ok(());
    }
    complain("Download it now? [y/N]");
    let answer = work::blocking(|| Ok(io::stdin().lines().next().and_then(io::Result::ok).unwrap_or_default())).await?;
    if ["y", "yes"].contains(&answer.trim().to_lowercase().as_str()) {
        reader_files::install(None, None).await?;
    }
    Ok(())
}

fn arguments_for(client: SetupTarget) -> Vec<&'static str> {
    let own: &[&str] = match client {
        // These give up after 60 s, at least in some modes.
        SetupTarget::ClaudeDesktop | SetupTarget::Opencode => &["--deadline", "55"],
        // Its limit is not stated. It starts a global server in the home folder.
        SetupTarget::Cursor => &["--deadline", "55", "--folder", "${workspaceFolder}"],
        // These give up after 180 s or later, or their limit is not stated.
        _ => &["--deadline", "170"],
    };
    [&["serve", "--brief"], own].concat()
}

fn how_to_allow(client: SetupTarget) -> &'static str {
    match client {
        SetupTarget::ClaudeCode => {
            "To run the tools unasked, add \"mcp__g6-vision\" to the allow rules under /permissions."
        }
        SetupTarget::Codex => {
            "Codex runs the read-only tools unasked. To allow g6_invoke too, as `codex exec` needs, add \
             default_tools_approval_mode = \"approve\" below `args`."
        }
        SetupTarget::Gemini => {
            "To run the tools unasked, add \"trust\": true beside \"args\". Gemini CLI starts servers only in a \
             trusted folder."
        }
        SetupTarget::Opencode => {
            "opencode runs the tools unasked, unless its \"permission\" rules name \"g6-vision_*\"."
        }
        SetupTarget::Antigravity => "Antigravity asks before a tool unless its permission settings allow it.",
        SetupTarget::Cursor => "Cursor asks before each tool until you add it to the allowlist in that prompt.",
        SetupTarget::Vscode => "VS Code asks before a tool that is not read-only: choose to always allow it there.",
        SetupTarget::ClaudeDesktop | SetupTarget::Reader => {
            "Claude Desktop asks before each tool: choose \"Always allow\" the first time."
        }
    }
}

fn opencode(server: &Server) -> String {
    let command = [&[server.command.as_str()], server.args.as_slice()].concat();
    format!(
        "{:#}",
        serde_json::json!({"mcp": {NAME: {"type": "local", "command": command, "environment": server.env}}})
    )
}

/// The name comes before `--env`, which would take it for another variable.
fn claude_command(server: &Server) -> String {
    let variables = server.env.iter().flat_map(|(name, value)| ["--env".into(), format!("{name}={value}")]);
    let start = ["claude", "mcp", "add", NAME, "--scope", "user"].map(String::from);
    let command = ["--", &server.command].into_iter().chain(server.args.iter().copied()).map(String::from);
    let words = start.into_iter().chain(variables).chain(command);
    if cfg!(windows) { words.map(quoted_for_windows).collect::<Vec<_>>().join(" ") } else { shell_words::join(words) }
}

/// Double quotes serve both cmd and PowerShell, and no Windows path holds one.
fn quoted_for_windows(word: String) -> String {
    if word.contains(|c: char| c.is_whitespace() || "&()^;,'".contains(c)) { format!("\"{word}\"") } else { word }
}
