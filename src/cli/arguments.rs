//! The command line's grammar.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use serde::Serialize;

/// Shows pictures to an AI agent, asks a vision model about them, and cross-checks what it reads.
///
/// With no command, it serves MCP on stdio. A command exits with 0, or with 1 on a refusal.
#[derive(Parser)]
#[command(
    name = "g6-vision",
    version,
    after_help = "Start with `g6-vision setup claude-desktop` (or another client), then `g6-vision doctor`."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Serve MCP on stdio
    Serve {
        /// More folders that pictures may be read from
        #[arg(long, value_name = "DIR", num_args = 0..)]
        folder: Vec<std::ffi::OsString>,
    },
    /// Prepare a picture as an agent would get it, write it out, and say what was done
    Load(Load),
    /// Have the configured model describe a picture
    Describe(Describe),
    /// Ask the configured model a question about a picture
    Answer(Answer),
    /// Read the text in pictures: with the configured model, or with OCR if there is none
    #[command(
        after_help = "For several files or a folder, it prints one JSON line a picture, and a bad file does not stop the rest."
    )]
    Text(Text),
    /// Have the configured model list objects and their boxes
    Objects(Objects),
    /// Measure where two or three pictures differ
    Compare(Compare),
    /// Run any op, and print its reply as JSON
    #[command(
        after_help = "Example: g6-vision invoke adapt_image resize '{\"file_path\": \"photo.jpg\", \"width\": 800}'\nThe op `help` lists a component's ops."
    )]
    Invoke {
        /// ctx_vision, image_context or adapt_image
        component: String,
        /// The op's name
        op: String,
        /// Its arguments as a JSON object, or - to read them from stdin
        json: Option<String>,
        #[command(flatten)]
        saving: Saving,
    },
    /// List everything that is missing, each with its remedy
    Doctor,
    /// Print a client's configuration for this server, or install the ppocr reader
    ///
    /// For a client, it also creates the media folder and, if there is none, a private key file. It never edits the
    /// client's own files.
    Setup(Setup),
    /// Print a shell's completion script
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the manual's reference page
    #[command(hide = true)]
    Reference,
    #[command(name = crate::document::worker::COMMAND, hide = true)]
    Worker,
}

#[derive(Args)]
pub struct Setup {
    /// The client, or `reader` for the model files of the ppocr reader (31 MB)
    pub target: SetupTarget,
    /// With `reader`: take the files from this folder instead of downloading them
    #[arg(long, value_name = "DIR", conflicts_with = "url")]
    pub from: Option<PathBuf>,
    /// With `reader`: download from this mirror
    #[arg(long, value_name = "BASE")]
    pub url: Option<url::Url>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum SetupTarget {
    ClaudeDesktop,
    ClaudeCode,
    Codex,
    Cursor,
    Vscode,
    Reader,
}

#[derive(Args, Default)]
pub struct Saving {
    /// Write the reply's picture here; its ending is corrected to the picture's format
    #[arg(short, long, visible_alias = "out", value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Replace that file if it exists
    #[arg(long)]
    pub overwrite: bool,
}

#[derive(Args, Serialize)]
pub struct Common {
    /// Look only at this part, in pixels of the upright picture
    #[arg(long, value_name = "LEFT,TOP,RIGHT,BOTTOM", value_delimiter = ',')]
    pub region: Option<Vec<f64>>,
    /// The page of a PDF or TIFF, from 1
    #[arg(long, value_name = "N")]
    pub page: Option<u32>,
    /// Opens a locked PDF
    #[arg(long)]
    pub password: Option<String>,
    /// Print the whole reply as JSON
    #[arg(long)]
    #[serde(skip)]
    pub json: bool,
}

#[derive(Args, Serialize)]
pub struct Asking {
    #[command(flatten)]
    #[serde(flatten)]
    pub common: Common,
    /// The answer's limit, from 64 to 8192
    #[arg(long, value_name = "N")]
    pub max_tokens: Option<u32>,
}

// What follows is written out as the op's arguments, except the fields that are skipped.

#[derive(Args, Serialize)]
pub struct Load {
    /// A path, a name in the media folder, or an http(s) address
    #[arg(value_name = "PICTURE")]
    pub file_path: PathBuf,
    /// Show one piece of a large picture, from 1
    #[arg(long, value_name = "N")]
    pub tile: Option<u64>,
    /// Show several pages as one sheet, such as 1-3,7 or all
    #[arg(long)]
    pub pages: Option<String>,
    /// Enlarge the region to fill the view
    #[arg(long)]
    pub zoom: bool,
    /// Draw rulers labelled in source pixels
    #[arg(long)]
    pub grid: bool,
    /// Show the frame of an animation or a recording at this second
    #[arg(long, value_name = "SECONDS")]
    pub at: Option<f64>,
    /// How to show an animation
    #[arg(long, value_parser = ["keep", "sheet", "first"])]
    pub animation: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub common: Common,
    #[command(flatten)]
    #[serde(skip)]
    pub saving: Saving,
}

#[derive(Args, Serialize)]
pub struct Describe {
    /// A path, or a name in the media folder
    #[arg(value_name = "PICTURE")]
    pub file_path: PathBuf,
    /// What to describe, or how
    #[arg(long)]
    pub prompt: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub asking: Asking,
}

#[derive(Args, Serialize)]
pub struct Answer {
    /// A path, or a name in the media folder
    #[arg(value_name = "PICTURE")]
    pub file_path: PathBuf,
    /// What to ask, in quotes
    pub question: String,
    #[command(flatten)]
    #[serde(flatten)]
    pub asking: Asking,
}

#[derive(Args, Serialize)]
pub struct Text {
    /// Pictures, or folders of them
    #[arg(required = true, value_name = "PICTURE")]
    #[serde(skip)]
    pub paths: Vec<PathBuf>,
    /// Compare the model's reading with an independent one
    #[arg(long)]
    #[serde(skip)]
    pub check: bool,
    /// Write one self-contained page that shows each picture's disputed spots; implies --check
    #[arg(long, value_name = "FILE.html")]
    #[serde(skip)]
    pub report: Option<PathBuf>,
    /// The independent reader
    #[arg(long, value_parser = ["tesseract", "ppocr", "both"])]
    pub reader: Option<String>,
    /// Tesseract's language codes, such as deu+eng
    #[arg(long)]
    pub language: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub asking: Asking,
}

#[derive(Args, Serialize)]
pub struct Objects {
    /// A path, or a name in the media folder
    #[arg(value_name = "PICTURE")]
    pub file_path: PathBuf,
    /// What to look for
    #[arg(long)]
    pub prompt: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub asking: Asking,
    #[command(flatten)]
    #[serde(skip)]
    pub saving: Saving,
}

#[derive(Args, Serialize)]
pub struct Compare {
    /// Two or three pictures, earliest first
    #[arg(required = true, num_args = 2..=3, value_name = "PICTURE")]
    pub images: Vec<PathBuf>,
    /// What to ask the model about them
    #[arg(long)]
    pub question: Option<String>,
    /// Ask no model
    #[arg(long)]
    pub measure_only: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub asking: Asking,
    #[command(flatten)]
    #[serde(skip)]
    pub saving: Saving,
}
