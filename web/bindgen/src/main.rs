//! Writes the JavaScript that loads a WebAssembly module: `teralife-bindgen MODULE FOLDER`.
//!
//! wasm-bindgen's own program would do, but it must match the library's version, and takes minutes to build.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, module, folder] = &Vec::from_iter(std::env::args())[..] else {
        return Err("give a module and a folder".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).out_name("teralife").web(true)?.typescript(true).omit_default_module_path(false);
    Ok(bindgen.remove_name_section(true).remove_producers_section(true).generate(folder)?)
}
