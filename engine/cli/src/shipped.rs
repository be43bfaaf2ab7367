//! The four data folders, embedded in release builds and read from the checkout in debug builds.

use std::borrow::Cow;

use rust_embed::RustEmbed;
use sayso_pipeline::data::Library;

#[derive(RustEmbed)]
#[folder = "pipelines"]
#[prefix = "pipelines/"]
struct Pipelines;

#[derive(RustEmbed)]
#[folder = "tools"]
#[prefix = "tools/"]
struct Tools;

#[derive(RustEmbed)]
#[folder = "prompts"]
#[prefix = "prompts/"]
struct ShippedPrompts;

#[derive(RustEmbed)]
#[folder = "graph-schema"]
#[prefix = "graph-schema/"]
struct GraphSchema;

pub fn library() -> Library {
    Library::new(
        files::<Pipelines>()
            .chain(files::<Tools>())
            .chain(files::<ShippedPrompts>())
            .chain(files::<GraphSchema>()),
    )
}

fn files<Folder: RustEmbed>() -> impl Iterator<Item = (String, Cow<'static, [u8]>)> {
    Folder::iter().filter_map(|name| Some((name.to_string(), Folder::get(&name)?.data)))
}
