//! A locked PDF, opened with any password that a viewer takes.
//!
//! Before AES-256, the parser knows only the user's password, and only as the very bytes that the file was locked with.

use std::sync::Arc;

use hayro::hayro_syntax::object::dict::keys::{LENGTH, O, R};
use hayro::hayro_syntax::object::{self, Dict, FromBytes};
use hayro::hayro_syntax::{LoadPdfError, Pdf};
use md5::{Digest, Md5};
use memchr::memmem;
use rc4::{KeyInit, Rc4, StreamCipher};
use unicode_normalization::UnicodeNormalization;

/// The standard's filling for a password of under 32 bytes.
const PADDING: &[u8; 32] = b"\x28\xBF\x4E\x5E\x4E\x75\x8A\x41\x64\x00\x4E\x56\xFF\xFA\x01\x08\
                             \x2E\x2E\x00\xB6\xD0\x68\x3E\x80\x2F\x0C\xA9\xFE\x64\x53\x69\x7A";
/// PDFDocEncoding from code 128 on, as far as it differs from Latin-1. Code 159 has no letter.
const DOC_ENCODING: &str = "•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž\0€";
/// In bytes. No dictionary of encryption is longer.
const LONGEST_LOCK: usize = 2048;

pub fn open(data: &Arc<Vec<u8>>, password: &str) -> Result<Pdf, LoadPdfError> {
    let as_typed = Pdf::new_with_password(data.clone(), password);
    if password.is_empty() || !matches!(as_typed, Err(LoadPdfError::Decryption(_))) {
        return as_typed;
    }
    let (spellings, lock) = (spellings(password), Lock::of(data));
    let of_the_user = spellings.iter().filter_map(|owner| lock.as_ref()?.user_password(owner));
    // A file that only restricts printing opens with no password, whatever was given.
    let mut candidates = spellings.iter().cloned().chain(of_the_user).chain([Vec::new()]);
    candidates.find_map(|bytes| with_bytes(data, &bytes).ok()).map_or(as_typed, Ok)
}

#[allow(unsafe_code)]
fn with_bytes(data: &Arc<Vec<u8>>, password: &[u8]) -> Result<Pdf, LoadPdfError> {
    // SAFETY: hayro 0.9 turns this text straight back into its bytes, and never looks at it as characters.
    Pdf::new_with_password(data.clone(), unsafe { std::str::from_utf8_unchecked(password) })
}

/// As the standard has it, before AES-256 and since, and as some programs for Windows write it.
fn spellings(password: &str) -> Vec<Vec<u8>> {
    let composed: String = password.nfc().collect();
    let in_doc_encoding = |letter: char| match DOC_ENCODING.chars().position(|own| own == letter) {
        Some(at) => u8::try_from(128 + at).ok(),
        None => u8::try_from(letter).ok(),
    };
    let mut all = Vec::from_iter(composed.chars().map(in_doc_encoding).collect::<Option<Vec<u8>>>());
    all.push(encoding_rs::WINDOWS_1252.encode(&composed).0.into_owned());
    all.push(password.nfkc().collect::<String>().into_bytes());
    all.dedup();
    all
}

/// Of revisions 2 to 4, which keep the user's password encrypted with the owner's.
struct Lock {
    revision: u8,
    key_bytes: usize,
    encrypted_password: Vec<u8>,
}

impl Lock {
    /// The parser gives nothing of a file that it cannot open, but this dictionary is never encrypted or compressed.
    fn of(file: &[u8]) -> Option<Self> {
        let is_the_handler = |at: &usize| !file[*at..].starts_with(b"/StandardEncoding");
        let handler = memmem::rfind_iter(file, b"/Standard").find(is_the_handler)?;
        let around = &file[handler.saturating_sub(LONGEST_LOCK)..file.len().min(handler + LONGEST_LOCK)];
        memmem::rfind_iter(&around[..handler.min(LONGEST_LOCK)], b"<<").find_map(|start| {
            let lock = Dict::from_bytes(&around[start..])?;
            let revision = lock.get::<u8>(R).filter(|revision| (2..=4).contains(revision))?;
            let bits = match revision {
                2 => 40,
                3 => lock.get::<usize>(LENGTH).unwrap_or(40),
                _ => 128,
            };
            let encrypted_password = lock.get::<object::String>(O)?.as_bytes().get(..PADDING.len())?.to_vec();
            Some(Self { revision, key_bytes: bits / 8, encrypted_password })
        })
    }

    /// Algorithm 7 of ISO 32000.
    fn user_password(&self, owner: &[u8]) -> Option<Vec<u8>> {
        let (hashings, passes) = if self.revision == 2 { (0, 1) } else { (50, 20) };
        let padded: Vec<u8> = owner.iter().chain(PADDING).take(PADDING.len()).copied().collect();
        let hash = (0..hashings).fold(Md5::digest(padded), |hash, _| Md5::digest(hash));
        let mut password = self.encrypted_password.clone();
        for pass in (0..passes).rev() {
            let key: Vec<u8> = hash.get(..self.key_bytes)?.iter().map(|byte| byte ^ pass).collect();
            Rc4::new_from_slice(&key).ok()?.apply_keystream(&mut password);
        }
        Some(password)
    }
}
