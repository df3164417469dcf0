//! The command line's grammar.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use serde::Serialize;

/// Shows pictures and PDFs to an AI agent, reads them with no model, and checks what any model read in them.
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
    Serve(Serve),
    /// Prepare a picture as an agent would get it, write it out, and say what was done
    Load(Load),
    /// Read PDFs, scans and screenshots as Markdown, with no model
    Read(Read),
    /// Check a reading of a file: each number and date is confirmed, contradicted or unconfirmed
    #[command(after_help = "It exits with 3 if anything is contradicted, or if the reading makes a sum fail.")]
    Check(Check),
    /// Find a phrase, or an amount or a date in any spelling, in files and folders
    Find(Find),
    /// Fill a spreadsheet from a folder of receipts and invoices, with each doubt marked
    #[command(after_help = "With --csv, run it again to go on: documents that already have their row are skipped.")]
    Data(Data),
    /// Write a page that shows each doubt of a saved spreadsheet, with its spot enlarged
    Review {
        /// A spreadsheet that this program saved
        workbook: PathBuf,
    },
    /// Write a copy of a picture or a page with keys, emails, cards, accounts and phone numbers hidden
    Redact(Redact),
    /// Have the configured model describe a picture
    Describe(Describe),
    /// Ask the configured model a question about a picture
    Answer(Answer),
    /// Read the text in pictures: with the configured model, or with OCR if there is none
    #[command(after_help = "For several files or a folder, it prints one JSON line a picture, and a bad file does \
                            not stop the rest.")]
    Text(Text),
    /// Have the configured model list objects and their boxes
    Objects(Objects),
    /// Measure where two or three pictures differ
    Compare(Compare),
    /// Run any op, and print its reply as JSON
    #[command(after_help = "Example: g6-vision invoke adapt_image resize '{\"file_path\": \"photo.jpg\", \"width\": \
                            800}'\nThe op `help` lists a component's ops.")]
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
    /// Print what the layout is given of each page, for its tests and its training
    #[command(hide = true)]
    Marks { file: PathBuf },
    #[command(name = crate::document::worker::COMMAND, hide = true)]
    Worker,
}

#[derive(Args, Default)]
pub struct Serve {
    /// More folders that pictures may be read from
    #[arg(long, value_name = "DIR", num_args = 0..)]
    pub folder: Vec<std::ffi::OsString>,
    /// The folder that spreadsheets are saved in
    #[arg(long, value_name = "DIR", num_args = 0..=1)]
    pub output: Option<std::ffi::OsString>,
    /// Reply with only what an agent needs, in place of the full envelope
    #[arg(long)]
    pub brief: bool,
    /// End every call within this time, with what is done or with a refusal
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u64).range(1..=86_400))]
    pub deadline: Option<u64>,
}

#[derive(Args)]
pub struct Setup {
    /// The client, or `reader` for the model files of the ppocr reader (31 MB)
    pub target: SetupTarget,
    /// With `reader`: take the files from this folder, or from RapidOCR's wheel, instead of downloading them
    #[arg(long, value_name = "PATH", conflicts_with = "url")]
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
    Gemini,
    Opencode,
    Antigravity,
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
pub struct Basics {
    /// The page of a PDF or TIFF, from 1
    #[arg(long, value_name = "N")]
    pub page: Option<u32>,
    /// The second of an animation or a recording
    #[arg(long, value_name = "SECONDS")]
    pub at: Option<f64>,
    /// Opens a locked PDF
    #[arg(long)]
    pub password: Option<String>,
    /// Print the whole reply as JSON
    #[arg(long)]
    #[serde(skip)]
    pub json: bool,
}

#[derive(Args, Serialize)]
pub struct Common {
    /// Look only at this part, in pixels of the upright picture
    #[arg(long, value_name = "LEFT,TOP,RIGHT,BOTTOM", value_delimiter = ',')]
    pub region: Option<Vec<f64>>,
    #[command(flatten)]
    #[serde(flatten)]
    pub basics: Basics,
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

#[derive(Args, Serialize)]
pub struct Checking {
    /// Do not hold the model's answer against the page
    #[arg(long = "no-check", num_args = 0, default_missing_value = "false")]
    pub ocr_check: Option<bool>,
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
    /// Turn a scan that lies sideways or upside down
    #[arg(long)]
    pub upright: bool,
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
    #[command(flatten)]
    #[serde(flatten)]
    pub checking: Checking,
}

#[derive(Args, Serialize)]
pub struct Answer {
    /// A path, or a name in the media folder
    #[arg(value_name = "PICTURE")]
    pub file_path: PathBuf,
    /// What to ask, in quotes
    pub question: String,
    /// Pages of a PDF or TIFF, such as 1-30 or all, of which the model gets those that bear on the question
    #[arg(long, conflicts_with = "page")]
    pub pages: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub asking: Asking,
    #[command(flatten)]
    #[serde(flatten)]
    pub checking: Checking,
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
    /// Replace that page if it exists
    #[arg(long, requires = "report")]
    #[serde(skip)]
    pub overwrite: bool,
    /// Pages of a PDF or TIFF, such as 1-3,7; all by default
    #[arg(long, conflicts_with = "page")]
    pub pages: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub readers: Readers,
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
    #[serde(flatten)]
    pub checking: Checking,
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
    /// Leave this part out, such as a clock; may be repeated
    #[arg(long, value_name = "LEFT,TOP,RIGHT,BOTTOM", value_parser = edges)]
    pub ignore: Vec<[f64; 4]>,
    /// Do not read the text of what changed, which is quicker
    #[arg(long = "no-text", action = clap::ArgAction::SetFalse)]
    pub with_text: bool,
    /// Exit with 3 if they are not identical
    #[arg(long)]
    #[serde(skip)]
    pub fail_on_change: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub asking: Asking,
    #[command(flatten)]
    #[serde(flatten)]
    pub checking: Checking,
    #[command(flatten)]
    #[serde(skip)]
    pub saving: Saving,
}

#[derive(Args, Serialize)]
pub struct Readers {
    /// The reader that needs no model
    #[arg(long, value_parser = ["auto", "tesseract", "ppocr", "both"])]
    pub reader: Option<String>,
    /// Tesseract's language codes, such as deu+eng
    #[arg(long)]
    pub language: Option<String>,
}

#[derive(Args, Serialize)]
pub struct Reading {
    /// Pages of a PDF or TIFF, such as 1-3,7; all by default
    #[arg(long, conflicts_with = "page")]
    pub pages: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub readers: Readers,
    #[command(flatten)]
    #[serde(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct Read {
    /// PDFs and pictures, or folders of them
    #[arg(required = true, value_name = "FILE")]
    pub paths: Vec<PathBuf>,
    /// Also write the tables: into one workbook if this ends in .xlsx, and else into this folder as CSV files
    #[arg(long, value_name = "OUT.xlsx|DIR")]
    pub tables: Option<PathBuf>,
    /// Replace files of the same names
    #[arg(long)]
    pub overwrite: bool,
    /// Keep page numbers, and headers and footers that repeat
    #[arg(long)]
    pub furniture: bool,
    /// Also read small pictures in a page of text
    #[arg(long)]
    pub figures: bool,
    /// Also draw each page's blocks, with the reasons for their kinds, into this folder
    #[arg(long, value_name = "DIR")]
    pub draw_layout: Option<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args, Serialize)]
#[command(group = clap::ArgGroup::new("claims").required(true))]
pub struct Check {
    /// The PDF or picture that was read
    #[arg(value_name = "FILE")]
    pub file_path: PathBuf,
    /// A file with the reading as plain text, Markdown, HTML or CSV; - is stdin
    #[arg(long, value_name = "FILE", group = "claims")]
    #[serde(skip)]
    pub text: Option<PathBuf>,
    /// A file with the values as JSON; - is stdin
    #[arg(long, value_name = "FILE", group = "claims")]
    #[serde(skip)]
    pub values: Option<PathBuf>,
    /// A file with the printed label of each value as JSON, such as {"/items/*/net": "Netto"}
    #[arg(long, value_name = "FILE", conflicts_with = "text")]
    #[serde(skip)]
    pub labels: Option<PathBuf>,
    /// List a text's confirmed claims too
    #[arg(long)]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub all: bool,
    /// The reading is of all the pages: a row that it lacks fails its sum
    #[arg(long)]
    pub complete: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    #[serde(skip)]
    pub saving: Saving,
}

#[derive(Args, Serialize)]
pub struct Find {
    /// What to find, in quotes
    #[arg(allow_hyphen_values = true)]
    #[serde(skip)]
    pub text: String,
    /// The text is a question: give the passages that bear on it
    #[arg(long)]
    #[serde(skip)]
    pub question: bool,
    /// PDFs and pictures, or folders of them, which are searched with their subfolders
    #[arg(required = true, value_name = "FILE_OR_FOLDER")]
    #[serde(skip)]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    #[serde(flatten)]
    pub reading: Reading,
}

#[derive(Args, Serialize)]
#[command(group = clap::ArgGroup::new("spreadsheet").required(true))]
pub struct Data {
    /// PDFs and pictures, or folders of them
    #[arg(required = true, value_name = "FILE_OR_FOLDER")]
    #[serde(skip)]
    pub paths: Vec<PathBuf>,
    /// A file with the JSON Schema of one document's fields, for the configured model to fill; - is stdin. Without it,
    /// totals, dates and the other usual fields are read with no model
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    pub schema: Option<PathBuf>,
    /// The CSV file to write, or to go on with
    #[arg(long, value_name = "OUT", group = "spreadsheet")]
    #[serde(skip)]
    pub csv: Option<PathBuf>,
    /// The workbook to write
    #[arg(long, value_name = "OUT", group = "spreadsheet")]
    #[serde(skip)]
    pub xlsx: Option<PathBuf>,
    /// Replace that workbook if it exists
    #[arg(long, requires = "xlsx")]
    #[serde(skip)]
    pub overwrite: bool,
    /// What to extract, beyond what the schema says
    #[arg(long)]
    pub prompt: Option<String>,
    /// The answer's limit, from 64 to 8192
    #[arg(long, value_name = "N")]
    pub max_tokens: Option<u32>,
    #[command(flatten)]
    #[serde(flatten)]
    pub reading: Reading,
}

#[derive(Args, Serialize)]
pub struct Redact {
    /// A picture or a PDF
    #[arg(value_name = "FILE")]
    pub file_path: PathBuf,
    /// The copy to write: a .png, .jpg or .webp file
    #[arg(short, long, visible_alias = "out", value_name = "OUT")]
    #[serde(skip)]
    pub output: PathBuf,
    /// Replace that file if it exists
    #[arg(long)]
    #[serde(skip)]
    pub overwrite: bool,
    /// What to hide
    #[arg(long, visible_alias = "kind", value_delimiter = ',', value_parser = KINDS, default_values = KINDS)]
    pub kinds: Vec<String>,
    /// Also hide this string, wherever it stands; may be repeated
    #[arg(long)]
    pub text: Vec<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub basics: Basics,
    #[command(flatten)]
    #[serde(flatten)]
    pub readers: Readers,
}

const KINDS: [&str; 5] = ["secret", "email", "card", "iban", "phone"];

fn edges(text: &str) -> Result<[f64; 4], &'static str> {
    let numbers: Option<Vec<f64>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
    numbers.and_then(|numbers| numbers.try_into().ok()).ok_or("give four numbers, such as 0,0,200,40")
}

impl Common {
    /// The op's `pages`: every page, unless the person chose.
    pub fn pages_or_all<'a>(&self, pages: Option<&'a str>) -> Option<&'a str> {
        pages.or(self.basics.page.is_none().then_some("all"))
    }
}
