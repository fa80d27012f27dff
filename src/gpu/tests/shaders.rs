//! The shaders as text, with no GPU.

use std::collections::BTreeSet;
use std::process::Command;

use naga::back::{hlsl, msl, spv};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use rayon::prelude::*;
use wgpu::Backend;

use crate::census::law::Law;
use crate::gpu::layout::MOST_PAGES;
use crate::gpu::shape::Tuning;
use crate::gpu::{atlas, baseline, ranged};
use crate::render::{painter, passes, renderer};
use crate::search::incubator;
use crate::world::{seam, tile_map};
use crate::{Edges, KernelShape};

/// Each kind of circuit, alone and in alternation, with each kind of edge.
const RULES: [&str; 8] =
    ["B3/S23", "B36/S23", "B03/S23", "B13/S012V", "B24/S35H", "B3/S2-i34q", "B02a/S2-i34q", "345/2/4"];
/// Each number of bitplanes, and the other families. Their edges work as above.
const MORE_RULES: [&str; 18] = [
    "W30",
    "23/3/3",
    "345/2/6",
    "345/2/10",
    "345/2/18",
    "345/2/34",
    "345/2/66",
    "2/13/256",
    "2-i34q/3/5",
    "LifeHistory",
    "LifeSuper",
    "WireWorld",
    "Langtons-Ant",
    "Langtons-Loops",
    "BoscoHistory",
    "R9,C5,S1,B2,4,NL",
    "R4,C0,S1,B0,NN",
    "R1,C3,S1,B9,NW123405678,012",
];

/// The modules for each rule with each kind of edge, and for Life in each shape and with more pages.
fn every_shader(api: Backend) -> BTreeSet<String> {
    let tuning = Tuning { generations: 8, workgroup: 64, three_input_gates: false, busy_invocations: 1 };
    let variant = |rule: &str, edges, tuning, pages| {
        KernelShape::default().variant(api, tuning, rule.parse().unwrap(), edges, pages)
    };
    let mut variants = Vec::new();
    for edges in [None, Some(Edges::Wrap), Some(Edges::Dead)] {
        variants.extend(RULES.map(|rule| variant(rule, edges, tuning, 1)));
        variants.push(variant(RULES[0], edges, Tuning { three_input_gates: true, ..tuning }, 1));
        variants.push(variant(RULES[0], edges, tuning, 2));
    }
    variants.extend(MORE_RULES.map(|rule| variant(rule, Some(Edges::Dead), tuning, 1)));
    variants.extend([32, 128, 256].map(|workgroup| variant(RULES[0], None, Tuning { workgroup, ..tuning }, 1)));
    variants.push(variant("345/2/4", Some(Edges::Wrap), tuning, MOST_PAGES));
    let kernels = variants
        .into_iter()
        .flat_map(|variant| variant.kernels().into_iter().map(move |kernel| variant.source(kernel)));
    let searches = [(RULES[0], false), (RULES[0], true), ("B02a/S2-i34q", false)]
        .map(|(rule, three_inputs)| incubator::shader(&Law::of(&rule.parse().unwrap()).unwrap(), three_inputs));
    [baseline::SHADER, passes::PAINT, passes::METER, passes::FAR, passes::DRAW]
        .map(String::from)
        .into_iter()
        .chain(kernels)
        .chain(searches)
        .collect()
}

fn parse(source: &str) -> (naga::Module, ModuleInfo) {
    let module =
        naga::front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).unwrap();
    (module, info)
}

/// For each entry point: FXC's target, the function's name and the text, as wgpu's DX12 backend makes them.
fn to_hlsl(source: &str) -> Vec<(String, String, String)> {
    let (module, info) = parse(source);
    let options = hlsl::Options {
        shader_model: hlsl::ShaderModel::V5_1,
        special_constants_binding: Some(hlsl::BindTarget { space: 9, ..Default::default() }),
        // Only the stepper's kernels and the search go without.
        force_loop_bounding: !source.contains("fn place_of") && !source.contains("fn search"),
        ..Default::default()
    };
    let translate = |entry: &naga::EntryPoint| {
        let only = (entry.stage, entry.name.as_str());
        let (module, info) =
            naga::back::pipeline_constants::process_overrides(&module, &info, Some(only), &Default::default()).unwrap();
        let (mut text, pipeline) =
            (String::new(), hlsl::PipelineOptions { entry_point: Some((only.0, only.1.into())) });
        let mut names =
            hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None).unwrap().entry_point_names;
        (format!("{}_5_1", hlsl::shader_stage_to_hlsl_str(entry.stage)), names.remove(0).unwrap(), text)
    };
    module.entry_points.iter().map(translate).collect()
}

#[test]
fn every_shader_translates_to_spirv_msl_and_hlsl() {
    every_shader(Backend::Vulkan).par_iter().for_each(|source| {
        let (module, info) = parse(source);
        assert!(!spv::write_vec(&module, &info, &spv::Options::default(), None).unwrap().is_empty());
    });
    every_shader(Backend::Metal).par_iter().for_each(|source| {
        let ((module, info), options) = (parse(source), msl::Options { lang_version: (2, 0), ..Default::default() });
        let (_, metal) = msl::write_string(&module, &info, &options, &Default::default()).unwrap();
        assert!(metal.entry_point_names.iter().all(Result::is_ok), "{:?}", metal.entry_point_names);
    });
    every_shader(Backend::Dx12).par_iter().for_each(|source| {
        assert!(!to_hlsl(source).is_empty());
        assert!(!source.contains("uint, read>"), "wgpu would put no barrier before reading this storage texture");
    });
}

#[test]
#[ignore = "needs Microsoft's compiler; tests/fxc/run fetches it and runs this"]
fn every_shader_compiles_with_fxc() {
    let compiler = std::env::var_os("FXC").expect("run this through tests/fxc/run");
    let folder = tempfile::tempdir().unwrap();
    let shaders: Vec<_> = every_shader(Backend::Dx12).iter().flat_map(|source| to_hlsl(source)).collect();
    let file_for = |(index, (target, function, text)): (usize, &(String, String, String))| {
        std::fs::write(folder.path().join(format!("{index}.hlsl")), text).unwrap();
        [format!("{index}.hlsl"), function.clone(), target.clone()]
    };
    let tasks: Vec<_> = shaders.iter().enumerate().map(file_for).collect();
    tasks.par_chunks(16).with_max_len(1).for_each(|tasks| {
        let output =
            Command::new("wine").arg(&compiler).args(tasks.as_flattened()).current_dir(&folder).output().unwrap();
        let said = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && said.matches(": compiled").count() == tasks.len(), "{said}");
    });
    println!("FXC compiled {} shaders", tasks.len());
}

#[test]
fn structs_have_one_size_in_rust_and_wgsl() {
    let sources = every_shader(Backend::Vulkan);
    for (name, size) in [
        ("Links", size_of::<tile_map::Links>()),
        ("Patch", size_of::<seam::Patch>()),
        ("Entry", size_of::<atlas::SurveyEntry>()),
        ("Window", size_of::<ranged::Window>()),
        ("Piece", size_of::<ranged::Piece>()),
        ("Task", size_of::<ranged::Task>()),
        ("Hull", size_of::<incubator::Hull>()),
        ("Dish", incubator::DISH_BYTES),
        ("Paint", size_of::<painter::Paint>()),
        ("Far", size_of::<painter::Far>()),
        ("Projection", size_of::<renderer::Projection>()),
    ] {
        let (module, _) = parse(sources.iter().find(|source| source.contains(&format!("struct {name} "))).unwrap());
        let (_, found) = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name)).unwrap();
        assert_eq!(found.inner.size(module.to_ctx()) as usize, size, "{name}");
    }
}
