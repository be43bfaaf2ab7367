//! The turns of `sayso do`, each sent once the last has finished or asked its question.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};
use std::sync::Arc;

use sayso_pipeline::data::Prompts;
use sayso_pipeline::frames::Typed;
use sayso_pipeline::{Context, Hold, Source, Turn};
use serde_json::json;

use super::{Capture, CaptureMessage, TYPED};

const KEYBOARD: Turn = Turn::outside(Source::Keyboard);
const STANDARD_INPUT: &str = "-";
const LONGEST_LINE: usize = 100_000;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum TypedLine {
    Text(String),
    TooLong,
    NotText,
    End,
}

pub(crate) struct TypedInput {
    turns: VecDeque<String>,
    simulated_time: bool,
    /// Keeps simulated time from skipping to a question's expiry while the person types the answer.
    reading: Option<Hold>,
    prompts: Arc<Prompts>,
}

impl TypedInput {
    pub fn new(turns: &[String], simulated_time: bool, prompts: Arc<Prompts>) -> Self {
        Self {
            turns: turns.iter().cloned().collect(),
            simulated_time,
            reading: None,
            prompts,
        }
    }

    pub fn next_turn(&mut self, cx: &mut Context<Capture>) {
        if self.turns.front().is_some_and(|turn| turn == STANDARD_INPUT) {
            self.reading = self.simulated_time.then(|| cx.hold_in_real_time());
            let mailbox = cx.mailbox();
            // Not one of tokio's threads, which the program would wait for at its exit.
            std::thread::spawn(move || mailbox.send_blocking(CaptureMessage::Line(read_line(&mut io::stdin().lock()))));
        } else if let Some(text) = self.turns.pop_front() {
            self.take_line(TypedLine::Text(text), cx);
        } else {
            cx.finish();
        }
    }

    pub fn take_line(&mut self, line: TypedLine, cx: &mut Context<Capture>) {
        self.reading = None;
        match line {
            TypedLine::Text(text) => cx.send(&TYPED, KEYBOARD, Typed { text }),
            TypedLine::TooLong => cx.fail(
                KEYBOARD,
                self.prompts.render("audio.long_line", json!({ "limit": LONGEST_LINE })),
            ),
            TypedLine::NotText => cx.fail(KEYBOARD, self.prompts.render("audio.not_text", json!({}))),
            TypedLine::End => drop(self.turns.pop_front()),
        }
        cx.when_idle();
    }
}

/// The next line that is not blank.
fn read_line(input: &mut impl BufRead) -> TypedLine {
    loop {
        let mut bytes = Vec::new();
        if input
            .by_ref()
            .take(LONGEST_LINE as u64 + 1)
            .read_until(b'\n', &mut bytes)
            .unwrap_or(0)
            == 0
        {
            return TypedLine::End;
        }
        if bytes.len() > LONGEST_LINE && !bytes.ends_with(b"\n") {
            // The rest of it must not run as a turn of its own.
            return input.skip_until(b'\n').map_or(TypedLine::End, |_| TypedLine::TooLong);
        }
        match str::from_utf8(&bytes).map(|text| text.trim_start_matches('\u{feff}').trim()) {
            Ok("") => {}
            Ok(text) if !text.contains('\0') => return TypedLine::Text(text.to_owned()),
            _ => return TypedLine::NotText,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_read_as_people_save_them_and_a_bad_one_spoils_only_itself() {
        let long = "x".repeat(LONGEST_LINE + 5);
        let bytes = [
            "\u{feff}open mail\r\n\r\n".as_bytes(),
            b"caf\xe9\n",
            long.as_bytes(),
            b"\nyes",
        ]
        .concat();
        let mut input = bytes.as_slice();
        let lines: Vec<TypedLine> = (0..5).map(|_| read_line(&mut input)).collect();
        let text = |text: &str| TypedLine::Text(text.to_owned());
        assert_eq!(
            lines,
            [
                text("open mail"),
                TypedLine::NotText,
                TypedLine::TooLong,
                text("yes"),
                TypedLine::End
            ]
        );
    }
}
