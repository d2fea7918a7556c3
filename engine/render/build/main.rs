//! Compiles the WGSL in `shaders/` to SPIR-V: one module for each entry point and variant.
//!
//! Variants come from a preprocessor, in which a line that starts with `#` is a Jinja statement. WGSL's overrides cannot
//! change a type, and naga keeps the branches that they rule out. A shader that so much as names the entry image or
//! `discard` needs the one bound and pays for the other.

mod sample_mask;

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

use minijinja::syntax::SyntaxConfig;
use minijinja::{Environment, UndefinedBehavior, context, path_loader};
use naga::back::spv;
use naga::valid::{Capabilities, ValidationFlags, Validator};

const SHADERS: &str = "../../shaders";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={SHADERS}");
    let (out, sources) = (PathBuf::from(env::var("OUT_DIR")?), preprocessor()?);
    let (mut table, mut files) = (String::from("&[\n"), BTreeMap::new());
    let mut add = |template: &str, mode: &str, tests_entry: bool, dress: &str| -> Result<(), Box<dyn Error>> {
        let switches = context! {
            probed => mode == "Probed",
            multisampled => mode == "Multisampled",
            tests_entry,
            dressed => dress != "Original",
            shadowed => dress.contains("Shadowed"),
            lamplit => dress.contains("Lamplit"),
            is_plain => (mode, tests_entry, dress) == ("Plain", false, "Original"),
        };
        for (entry_point, words) in compile(&sources.get_template(template)?.render(switches)?)? {
            // Many variants come out alike.
            let fresh = files.len();
            let file = *files.entry(words).or_insert(fresh);
            writeln!(table, "(c{entry_point:?}, Mode::{mode}, {tests_entry}, Dress::{dress}, SPIRV_{file}),")?;
        }
        Ok(())
    };
    for mode in ["Plain", "Probed", "Multisampled"] {
        for dress in ["Original", "Glowing", "Shadowed", "Lamplit", "ShadowedAndLamplit"] {
            add("world.wgsl", mode, true, dress)?;
            // Without entries to test, samples matter only to doorways, which are never dressed.
            if mode != "Multisampled" || dress == "Original" {
                add("world.wgsl", mode, false, dress)?;
            }
        }
    }
    ["Plain", "Multisampled"].into_iter().try_for_each(|mode| add("filters.wgsl", mode, false, "Original"))?;
    let mut constants = String::new();
    for (words, file) in &files {
        fs::write(out.join(format!("{file}.spv")), bytemuck::cast_slice(words))?;
        writeln!(constants, "static SPIRV_{file}: &[u8] = include_bytes!(\"{file}.spv\");")?;
    }
    for (entry_point, words) in compile(&sources.get_template("painter.wgsl")?.render(context! {})?)? {
        fs::write(out.join(entry_point + ".spv"), bytemuck::cast_slice(&words))?;
    }
    Ok(fs::write(out.join("shaders.rs"), format!("{{\n{constants}{table}]\n}}"))?)
}

fn preprocessor() -> Result<Environment<'static>, minijinja::Error> {
    let mut sources = Environment::empty();
    sources.set_loader(path_loader(SHADERS));
    sources.set_syntax(SyntaxConfig::builder().line_statement_prefix("#").keep_trailing_newline(true).build()?);
    // A misspelt switch is an error, not one that is off.
    sources.set_undefined_behavior(UndefinedBehavior::Strict);
    Ok(sources)
}

/// An entry point's name and its SPIR-V.
type Compiled = (String, Vec<u32>);

fn compile(source: &str) -> Result<Vec<Compiled>, Box<dyn Error>> {
    let module =
        naga::front::wgsl::parse_str(source).inspect_err(|error| eprintln!("{}", error.emit_to_string(source)))?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::default() | Capabilities::IMMEDIATES)
        .validate(&module)
        .inspect_err(|error| eprintln!("{}", error.emit_to_string(source)))?;
    // No flags: the default ones flip y, and the shaders are written for Vulkan's own clip space.
    let flags = spv::WriterFlags::empty();
    let options = spv::Options { lang_version: (1, 3), flags, force_loop_bounding: false, ..Default::default() };
    let write = |entry: &naga::EntryPoint| {
        let pipeline = spv::PipelineOptions { shader_stage: entry.stage, entry_point: entry.name.clone() };
        let words = spv::write_vec(&module, &info, &options, Some(&pipeline))?;
        Ok((entry.name.clone(), sample_mask::as_array(&words).unwrap_or(words)))
    };
    module.entry_points.iter().map(write).collect()
}
