//! An object's text as one string, with the text of embedded objects in their place.

use std::collections::HashMap;
use std::ops::Range;

use futures::FutureExt;
use futures::future::{BoxFuture, join_all};
use sayso_desktop::common::outline::{EMBEDDED_OBJECT, clip_value};
use sayso_desktop::{Error, Result, Text};

use super::link::{ACCESSIBLE, AtspiElement, AtspiLink, TEXT};
use super::vocabulary::{Toolkit, role};

const HYPERTEXT: &str = "org.a11y.atspi.Hypertext";
const DEEPEST: usize = 32;
/// How far into a button or link its words are sought.
const CAPTION_DEPTH: usize = 4;
const MOST_INLINE_OBJECTS: usize = 24;
/// Gecko follows each character beyond U+FFFF with this, to keep its UTF-16 offsets right.
const PADDING: char = '\u{feff}';

/// The start of the text, or its end.
pub async fn excerpt(link: &AtspiLink, element: &AtspiElement, length: usize, from_end: bool) -> Option<String> {
    let count: i32 = link.property(element, TEXT, "CharacterCount").await.ok()?;
    let length = count.min(length as i32);
    let span = if from_end { (count - length, count) } else { (0, length) };
    let words: String = if count > 0 {
        link.call(element, TEXT, "GetText", &span).await.ok()?
    } else {
        String::new()
    };
    if words.contains([EMBEDDED_OBJECT, PADDING]) {
        return Some(clip_value(
            &TextPassage::read(link, element).await.ok()?.into_text().content,
        ));
    }
    Some(words)
}

/// The words that a box holds itself, with those of the links among them.
pub async fn prose(link: &AtspiLink, element: &AtspiElement) -> Option<String> {
    let words: String = link.call(element, TEXT, "GetText", &(0, -1)).await.ok()?;
    let words = match words.matches(EMBEDDED_OBJECT).count() {
        _ if clip_value(&words).trim().is_empty() => return None,
        1..=MOST_INLINE_OBJECTS => {
            TextPassage::read_nested(link, element.clone(), 1)
                .await
                .ok()?
                .into_text()
                .content
        }
        _ => words,
    };
    Some(clip_value(words.trim()))
}

/// The words that a page draws on a control.
pub async fn shown_on(link: &AtspiLink, element: &AtspiElement) -> Option<String> {
    let words: String = link.call(element, TEXT, "GetText", &(0, -1)).await.ok()?;
    if !words.contains(EMBEDDED_OBJECT) {
        return Some(words);
    }
    // Nested boxes cost several calls each, and say nothing new unless a label has replaced their words.
    let attributes: HashMap<String, String> = link.call(element, ACCESSIBLE, "GetAttributes", &()).await.ok()?;
    attributes.get("explicit-name").filter(|it| *it == "true")?;
    Some(
        TextPassage::read_nested(link, element.clone(), CAPTION_DEPTH)
            .await
            .ok()?
            .into_text()
            .content,
    )
}

/// Where one character lives: in which object, and at which of that object's offsets.
#[derive(Clone)]
struct TextOrigin {
    element: usize,
    offsets: Range<i32>,
}

impl TextOrigin {
    fn is_gap(&self) -> bool {
        self.offsets.is_empty()
    }
}

#[derive(Default)]
pub struct TextPassage {
    characters: Vec<char>,
    origins: Vec<TextOrigin>,
    /// The first is the passage's own.
    elements: Vec<AtspiElement>,
    /// In its own object's offsets.
    length: i32,
    caret: Option<usize>,
    selection: Option<Range<usize>>,
    is_block: bool,
}

impl TextPassage {
    pub async fn read(link: &AtspiLink, element: &AtspiElement) -> Result<Self> {
        Self::read_nested(link, element.clone(), DEEPEST).await
    }

    fn read_nested(link: &AtspiLink, element: AtspiElement, depth: usize) -> BoxFuture<'_, Result<Self>> {
        async move {
            let (native, length, caret, selection) = tokio::join!(
                link.role(&element),
                link.property::<i32>(&element, TEXT, "CharacterCount"),
                link.property::<i32>(&element, TEXT, "CaretOffset"),
                link.call::<(i32, i32)>(&element, TEXT, "GetSelection", &0_i32),
            );
            let (native, length) = (native?, length?);
            if native == role::PASSWORD_TEXT {
                return Err(Error::Unsupported);
            }
            let words: String = if length > 0 {
                link.call(&element, TEXT, "GetText", &(0, length)).await?
            } else {
                String::new()
            };
            let width = |character: char| {
                if link.toolkit == Toolkit::Qt {
                    character.len_utf16() as i32
                } else {
                    1
                }
            };
            let own: Vec<_> = words
                .chars()
                .scan(0, |end, it| Some((it, std::mem::replace(end, *end + width(it))..*end)))
                .collect();
            let embedded = own.iter().filter(|(character, _)| *character == EMBEDDED_OBJECT);
            let inner = join_all(
                embedded
                    .map(|(_, offsets)| Self::embedded(link, &element, offsets.start, depth))
                    .collect::<Vec<_>>(),
            )
            .await;

            let is_block = {
                use role::*;
                matches!(
                    native,
                    PARAGRAPH
                        | SECTION
                        | HEADING
                        | LIST
                        | LIST_ITEM
                        | TABLE
                        | TABLE_ROW
                        | TABLE_CELL
                        | BLOCK_QUOTE
                        | FORM
                        | LANDMARK
                )
            };
            let mut passage = Self {
                elements: vec![element],
                length,
                is_block,
                ..Self::default()
            };
            let (caret, mut ends) = (caret.unwrap_or(-1), selection.map_or([0, 0], <[i32; 2]>::from));
            // Chromium converts a selection from UTF-16 twice. The caret, which it gets right, gives that away.
            if link.toolkit == Toolkit::Chromium && !ends.contains(&caret) {
                ends = ends.map(|end| {
                    words
                        .chars()
                        .take(end.max(0) as usize)
                        .map(|it| it.len_utf16() as i32)
                        .sum()
                });
            }
            let selection = Some(ends[0].min(ends[1])..ends[0].max(ends[1])).filter(|it| !it.is_empty());
            passage.fill(own, inner, caret, selection, link.toolkit);
            Ok(passage)
        }
        .boxed()
    }

    async fn embedded(link: &AtspiLink, parent: &AtspiElement, offset: i32, depth: usize) -> Option<Self> {
        let index: i32 = link.call(parent, HYPERTEXT, "GetLinkIndex", &offset).await.ok()?;
        let anchor = link.element(parent, HYPERTEXT, "GetLink", &index).await?;
        let child = link
            .element(&anchor, "org.a11y.atspi.Hyperlink", "GetObject", &0_i32)
            .await?;
        Self::read_nested(link, child, depth.checked_sub(1)?).await.ok()
    }

    fn fill(
        &mut self,
        own: Vec<(char, Range<i32>)>,
        inner: Vec<Option<Self>>,
        caret: i32,
        selection: Option<Range<i32>>,
        toolkit: Toolkit,
    ) {
        let (mut inner, mut ends_block) = (inner.into_iter(), false);
        for (character, offsets) in own {
            let child = if character == EMBEDDED_OBJECT {
                inner.next().flatten()
            } else {
                None
            };
            let starts_block = child.as_ref().is_some_and(|child| child.is_block);
            if let Some(last) = self
                .origins
                .last()
                .filter(|_| (ends_block || starts_block) && self.characters.last() != Some(&'\n'))
            {
                self.push(
                    '\n',
                    TextOrigin {
                        element: last.element,
                        offsets: last.offsets.end..last.offsets.end,
                    },
                );
            }
            ends_block = starts_block;
            let start = self.characters.len();
            let (inner_caret, inner_selection) = child
                .as_ref()
                .map_or((None, None), |child| (child.caret, child.selection.clone()));
            match child {
                Some(child) => self.append(child),
                None if character == EMBEDDED_OBJECT => {}
                None if character == PADDING && toolkit == Toolkit::Gecko => {
                    self.origins.last_mut().into_iter().for_each(|it| it.offsets.end += 1)
                }
                None => self.push(
                    character,
                    TextOrigin {
                        element: 0,
                        offsets: offsets.clone(),
                    },
                ),
            }
            if offsets.contains(&caret) {
                self.caret = Some(start + inner_caret.unwrap_or(0));
            }
            if selection
                .as_ref()
                .is_some_and(|selection| selection.contains(&offsets.start))
            {
                let here = inner_selection.map_or(start..self.characters.len(), |it| start + it.start..start + it.end);
                self.selection = Some(self.selection.as_ref().map_or(here.start, |so_far| so_far.start)..here.end);
            }
        }
        if caret >= self.length {
            self.caret = Some(self.characters.len());
        }
    }

    fn push(&mut self, character: char, origin: TextOrigin) {
        self.characters.push(character);
        self.origins.push(origin);
    }

    fn append(&mut self, child: Self) {
        let before = self.elements.len();
        self.characters.extend(child.characters);
        self.origins.extend(child.origins.into_iter().map(|origin| TextOrigin {
            element: origin.element + before,
            ..origin
        }));
        self.elements.extend(child.elements);
    }

    /// A page holds an empty last paragraph open with a line break, which is gone once something is typed there.
    fn written(&self) -> usize {
        let is_nested = self
            .origins
            .last()
            .is_some_and(|last| last.element != 0 && last.offsets == (0..1));
        self.characters.len() - usize::from(is_nested && self.characters.last() == Some(&'\n'))
    }

    pub fn into_text(self) -> Text {
        let (end, caret) = (self.written(), self.caret.unwrap_or(usize::MAX));
        let mut selection = self.selection.unwrap_or(caret..caret);
        // The gap between two paragraphs is in neither, so only the caret shows that a selection ends beyond it.
        if self
            .caret
            .is_some_and(|it| it > selection.end && self.origins[selection.end..it].iter().all(TextOrigin::is_gap))
        {
            selection.end = caret;
        }
        Text {
            selection: selection.start.min(end)..selection.end.min(end),
            content: self.characters[..end].iter().collect(),
        }
    }

    /// Selects as much of `range` as one object can, and returns how many characters the keyboard must add.
    pub async fn select(&self, link: &AtspiLink, range: Range<usize>) -> Result<usize> {
        if range.start > range.end || range.end > self.characters.len() {
            return Err(Error::Changed);
        }
        let after = |at: usize| {
            at.checked_sub(1).map_or((0, 0), |last| {
                (self.origins[last].element, self.origins[last].offsets.end)
            })
        };
        let start = self
            .origins
            .get(range.start)
            .map_or_else(|| after(range.start), |origin| (origin.element, origin.offsets.start));
        let is_everything = range == (0..self.written());
        let ((first, start), (last, end)) = if is_everything {
            ((0, 0), (0, self.length))
        } else {
            (start, after(range.end))
        };
        let element = &self.elements[first];
        let ends_in_gap = !range.is_empty() && !is_everything && self.origins[range.end - 1].is_gap();
        if range.is_empty() || first != last || ends_in_gap {
            return link
                .act(element, TEXT, "SetCaretOffset", start)
                .await
                .map(|()| range.len());
        }
        // GTK will not set a selection where there is none, nor add one where there is.
        match link.call::<i32>(element, TEXT, "GetNSelections", &()).await? {
            0 => link.act(element, TEXT, "AddSelection", (start, end)).await?,
            _ => link.act(element, TEXT, "SetSelection", (0_i32, start, end)).await?,
        }
        Ok(0)
    }
}
