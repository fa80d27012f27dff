//! Cuts the panels' font down to the letters that they use, which saves a twentieth of the download.

use std::path::PathBuf;

use read_fonts::FontRef;
use read_fonts::collections::IntSet;
use skera::{DEFAULT_DROP_TABLES, DEFAULT_LAYOUT_FEATURES, Plan, SubsetFlags, subset_font};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let font = FontRef::new(epaint_default_fonts::UBUNTU_LIGHT)?;
    let letters = (' '..='ÿ').chain("…∞–—‘’“”".chars()).map(u32::from).collect();
    let [dropped, features] = [DEFAULT_DROP_TABLES, DEFAULT_LAYOUT_FEATURES].map(|tags| tags.iter().copied().collect());
    // All of its names stay, since they hold its copyright and licence.
    let (scripts, names, languages) = (IntSet::all(), IntSet::all(), IntSet::all());
    let flags = SubsetFlags::SUBSET_FLAGS_NOTDEF_OUTLINE;
    let plan = Plan::new(&IntSet::empty(), &letters, &font, flags, &dropped, &scripts, &features, &names, &languages);
    std::fs::write(PathBuf::from(std::env::var("OUT_DIR")?).join("text.ttf"), subset_font(&font, &plan)?)?;
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}
