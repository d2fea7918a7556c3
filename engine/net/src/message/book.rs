//! Books, letters and signs.

use crate::wire::{Field, Parsed, Reader, actions, layouts};

actions! {
    /// What the player does with a book. Using it opens it; pages count from 0.
    pub enum BookAction {
        0x00AE => ReadPage { book: u32, page: u32 },
    }
}

layouts! {
    /// Something to read. Its text is the server's, and may hold any character.
    pub struct Book {
        pub guid: u32,
        /// Servers send it twice.
        pub most_pages: [u32; 2],
        /// On one page.
        pub most_characters: u32,
        pub pages: Vec<Page>,
        pub inscription: String,
        pub scribe: u32,
        pub scribe_name: String,
    }
}

/// One page.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Page {
    /// Its writer's name.
    pub author: String,
    /// `None` until it is asked for.
    pub text: Option<String>,
}

/// What a book holds.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum BookNews {
    /// The player begins to read it.
    Opened(Box<Book>),
    /// One page, with its text.
    Page { book: u32, index: u32, page: Page },
}

impl Field for Page {
    fn read(r: &mut Reader) -> Parsed<Self> {
        let (_guid, author, _account, _version) = (r.u32()?, r.text()?, r.text()?, r.u32()?);
        let [has_text, _may_anyone_write] = r.get()?;
        Ok(Self { author, text: r.when(has_text, Reader::text)? })
    }
}

impl BookNews {
    pub(super) fn read(event: u32, r: &mut Reader) -> Parsed<Option<Self>> {
        Ok(Some(match event {
            0x00B4 => Self::Opened(Box::new(r.get()?)),
            0x00B8 => Self::Page { book: r.get()?, index: r.get()?, page: r.get()? },
            _ => return Ok(None),
        }))
    }
}
