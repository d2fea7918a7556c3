//! Compiles the WGSL in `shaders/` to SPIR-V: one module for each entry point and variant.

use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

use naga::back::spv;
use naga::valid::{Capabilities, ValidationFlags, Validator};

/// Each mode's way of reading entries, and its outputs.
const MODES: [(&str, &str, &str); 3] = [
    ("Plain", "entry_pixel", "output_colour"),
    ("Probed", "entry_pixel", "output_probe"),
    ("Multisampled", "entry_sample", "output_colour"),
];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=../../shaders");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut table = String::from("&[\n");
    for (mode, entries, outputs) in MODES {
        for tests_entry in [false, true] {
            let mut source = format!("const TESTS_ENTRY: bool = {tests_entry};\n");
            for file in ["common", entries, outputs, "mesh", "ground", "doorway"] {
                source += &fs::read_to_string(format!("../../shaders/{file}.wgsl"))?;
            }
            for (entry_point, words) in compile(&without_dead_branches(&source, tests_entry))? {
                let name = format!("{entry_point}-{mode}-{tests_entry}.spv");
                fs::write(out.join(&name), bytemuck::cast_slice(&words))?;
                writeln!(table, "(c{entry_point:?}, Mode::{mode}, {tests_entry}, include_bytes!({name:?})),")?;
            }
        }
    }
    for (entry_point, words) in compile(&fs::read_to_string("../../shaders/painter.wgsl")?)? {
        fs::write(out.join(entry_point + ".spv"), bytemuck::cast_slice(&words))?;
    }
    Ok(fs::write(out.join("shaders.rs"), table + "]")?)
}

/// Drops each `if TESTS_ENTRY { .. }` that cannot run. naga would keep it, and a shader that so much as names the
/// entry image or `discard` needs the one bound and pays for the other.
fn without_dead_branches(source: &str, tests_entry: bool) -> String {
    let mut skipping = false;
    let is_live = |line: &&str| {
        skipping |= !tests_entry && *line == "    if TESTS_ENTRY {";
        let was_skipping = skipping;
        skipping &= *line != "    }";
        !was_skipping
    };
    source.lines().filter(is_live).collect::<Vec<_>>().join("\n")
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
        Ok((entry.name.clone(), spv::write_vec(&module, &info, &options, Some(&pipeline))?))
    };
    module.entry_points.iter().map(write).collect()
}
