//! Tests of the real binary: over MCP through rmcp's client, and on the command line.
//!
//! Those that need an outside program are ignored by default; `docs/development.md` says how to run them.

mod adapt;
mod animations;
mod answers;
mod asking;
mod books;
mod charts;
mod checking;
mod clients;
mod commands;
mod compare;
mod cross_check;
mod documents;
mod exact;
mod failures;
mod fetch;
mod formats;
mod ink;
mod jobs;
mod key_file;
mod labels;
mod layouts;
mod lifetime;
mod manual;
mod ordinary_files;
mod providers;
mod readers;
mod reading;
mod real_model;
mod rebuilds;
mod regions;
mod review;
mod saving;
mod screen_work;
mod screens;
mod showing;
mod sources;
mod spreadsheets;
mod support;
mod svg;
mod tools;
mod upload;
