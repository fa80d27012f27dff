//! The program with GPUs that are missing, limited or faulty.

use crate::support::program::{Folder, Png, refusal, succeeded};

#[test]
fn a_gpu_that_was_asked_for_and_goes_wrong_is_a_failure_and_writes_nothing() {
    let folder = Folder::new();
    for (fault, cause) in [
        ("Compile=3", "does not compile"),
        ("Miscompile=1", "test soup wrong"),
        ("Skip=120", "left work undone"),
        ("SkipDispatch=200", "left work undone"),
        ("Zeros=50", "left work undone"),
        ("Lose=50", "lost"),
    ] {
        let mut command = folder.command_with("TERALIFE_FAULT", fault, "run acorn -g 5206 --backend gpu -o ash.rle");
        // With no tuned shape, there is no other to fall back on.
        command.env("XDG_CACHE_HOME", "/dev/null");
        refusal(command, 1, cause);
        assert_eq!(folder.names(), [""; 0], "{fault}");
    }
}

#[test]
fn pictures_are_right_with_only_opengl_and_after_a_gpu_fails() {
    let folder = Folder::new();
    let arguments = "run --size 300x200 --seed 1 -g 40 --theme dark -o a.png";
    folder.run(arguments);
    let expected = Png::load(&folder.path("a.png")).pixels;
    for (name, value) in [
        ("WGPU_BACKEND", "gl"),
        ("TERALIFE_FAULT", "Open=1"),
        ("TERALIFE_FAULT", "Zeros=1"),
        ("TERALIFE_FAULT", "Lose=2"),
    ] {
        succeeded(folder.command_with(name, value, arguments).output().unwrap());
        assert!(Png::load(&folder.path("a.png")).pixels == expected, "{value}");
    }
    refusal(folder.command_with("WGPU_BACKEND", "gl", "run acorn -g 1 --backend gpu"), 1, "only draws");
}

#[test]
fn a_run_with_no_display_says_nothing_on_standard_error() {
    let folder = Folder::new();
    for arguments in ["run --size 8192x8192 --seed 1 --rule B34/S34 -g 2000", "run acorn -g 9 -o a.png", "adapters"] {
        let output = folder.command(arguments).env_remove("XDG_RUNTIME_DIR").output().unwrap();
        assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(0), ""), "{arguments}");
    }
}

#[test]
fn a_large_world_tunes_the_gpu_once_and_any_shape_gives_the_cpus_cells() {
    let folder = Folder::new();
    let run = |backend: &str| {
        let arguments = format!("run --size 4096x4096 --seed 1 -g 43 --backend {backend} -o -");
        succeeded(folder.command(&arguments).env("XDG_CACHE_HOME", folder.path("")).output().unwrap())
    };
    let expected = run("cpu");
    assert!(run("gpu") == expected);
    let path = folder.path("teralife").read_dir().unwrap().next().unwrap().unwrap().path();
    let read = || serde_json::from_slice::<serde_json::Value>(&std::fs::read(&path).unwrap()).unwrap();
    let mut profile = read();
    assert!(profile["version"] == 1 && profile["is_tuned"] == true, "{profile}");

    profile["tuning"] = serde_json::json!({
        "generations": 2, "workgroup": 256, "three_input_gates": true, "busy_invocations": 9000,
    });
    std::fs::write(&path, profile.to_string()).unwrap();
    assert!(run("gpu") == expected && read()["tuning"] == profile["tuning"]);

    std::fs::write(&path, "{").unwrap();
    assert!(run("gpu") == expected && read()["is_tuned"] == true);
}
