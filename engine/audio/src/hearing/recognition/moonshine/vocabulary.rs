//! Moonshine's word pieces: text to tokens and back.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
use serde::Deserialize;

pub type Token = u32;

pub const START: Token = 1;
pub const END: Token = 2;
/// The 256 tokens from here stand for single bytes.
const FIRST_BYTE: Token = 3;
/// Stands for the space before a word.
pub const SPACE: char = '▁';

#[derive(Deserialize)]
struct File {
    model: Pieces,
}

#[derive(Deserialize)]
struct Pieces {
    vocab: HashMap<Box<str>, Token>,
}

pub struct Tokenizer {
    tokens: HashMap<Box<str>, Token>,
    pieces: Vec<Box<str>>,
    /// For each token, whether it carries on the word before it.
    joins: Vec<bool>,
}

impl Tokenizer {
    pub fn load(path: &Path) -> Result<Self> {
        let tokens = serde_json::from_str::<File>(&std::fs::read_to_string(path)?)?
            .model
            .vocab;
        let mut pieces = vec![Box::<str>::default(); tokens.values().max().map_or(0, |last| *last as usize + 1)];
        tokens
            .iter()
            .for_each(|(piece, token)| pieces[*token as usize] = piece.clone());
        let is_inside_word = |letter: char| letter.is_alphanumeric() || letter == '\'' || letter == '’';
        let joins = pieces.iter().map(|piece| piece.starts_with(is_inside_word)).collect();
        Ok(Self { tokens, pieces, joins })
    }

    pub fn token(&self, piece: &str) -> Option<Token> {
        self.tokens.get(piece).copied()
    }

    /// `None` for the start, the end and single bytes.
    pub fn text_of(&self, token: Token) -> Option<String> {
        let piece = self.pieces.get(token as usize).filter(|_| token > FIRST_BYTE + 255)?;
        Some(piece.replace(SPACE, " "))
    }

    pub fn joins_word(&self, token: Token) -> bool {
        self.joins.get(token as usize) == Some(&true)
    }

    /// The tokens that may follow the last word: the end itself, and closing punctuation.
    pub fn endings(&self) -> impl Iterator<Item = Token> {
        [".", "?", "!"]
            .into_iter()
            .filter_map(|mark| self.token(mark))
            .chain([END])
    }

    /// Byte-pair encoding. Pieces are numbered in the order of their merges, so the lowest number merges first.
    pub fn encode(&self, text: &str) -> Vec<Token> {
        text.split_whitespace()
            .flat_map(|word| self.encode_word(word))
            .collect()
    }

    fn encode_word(&self, word: &str) -> Vec<Token> {
        let mut parts: Vec<String> = std::iter::once(SPACE).chain(word.chars()).map(String::from).collect();
        let first_merge = |parts: &[String]| {
            parts
                .windows(2)
                .enumerate()
                .filter_map(|(at, pair)| Some((self.token(&pair.concat())?, at)))
                .min()
        };
        while let Some((_, at)) = first_merge(&parts) {
            let right = parts.remove(at + 1);
            parts[at].push_str(&right);
        }
        let as_bytes = |part: &str| part.bytes().map(|byte| FIRST_BYTE + Token::from(byte)).collect();
        parts
            .iter()
            .flat_map(|part| self.token(part).map_or_else(|| as_bytes(part), |token| vec![token]))
            .collect()
    }

    pub fn decode(&self, tokens: &[Token]) -> String {
        let mut bytes = Vec::new();
        for token in tokens.iter().filter(|token| **token >= FIRST_BYTE) {
            match u8::try_from(token - FIRST_BYTE) {
                Ok(byte) => bytes.push(byte),
                Err(_) => bytes.extend(self.pieces.get(*token as usize).iter().flat_map(|piece| piece.bytes())),
            }
        }
        String::from_utf8_lossy(&bytes).replace(SPACE, " ").trim().to_owned()
    }
}
