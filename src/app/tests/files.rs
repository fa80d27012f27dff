//! The dialog that opens files.

use egui::{Key, Role};
use egui_kittest::kittest::Queryable;

use super::driver::Window;

fn in_folder_of_patterns() -> Window {
    let mut window = Window::open(Some("block"));
    for (name, text) in [
        ("Big gun.rle", "#N Gosper's\n#O Bill\n3o$3o!"),
        ("gun.cells", "OO.O\n"),
        ("ship.rle", "x = 3, y = 3, rule = B36/S23\nbo$2bo$3o!"),
        ("torn.rle", "Dear Sir,"),
        ("gun notes.txt", "o!"),
    ] {
        std::fs::write(window.folder.path().join(name), text).unwrap();
    }
    window.click("Open");
    window.enter("File name", &window.folder.path().display().to_string());
    window
}

#[test]
fn it_lists_patterns_filters_them_and_previews_the_best_match() {
    let mut window = in_folder_of_patterns();
    assert!(window.shows("ship.rle") && !window.shows("gun notes.txt"));
    window.click("torn.rle");
    window.until("the reason", |window| window.shows("not a pattern"));

    window.type_in("File name", "GUN");
    assert!(window.shows("gun.cells") && !window.shows("ship.rle"));
    window.until("the preview", |window| window.shows("Gosper's") && window.shows("6 cells, 3 × 2"));
    (0..3).for_each(|_| window.key(Key::ArrowDown));
    assert!(window.harness.get_by_role_and_label(Role::TextInput, "File name").is_focused());
    window.until("the next preview", |window| window.shows("3 cells, 4 × 1"));
    assert_eq!(window.counts().1, 4);
    window.key(Key::Enter);
    assert_eq!(window.counts().1, 3);

    window.click("Open");
    window.harness.get_by_label("All files").click();
    window.settle();
    window.click("gun notes.txt");
    window.click("Open file");
    assert_eq!(window.counts().1, 1);
}

#[test]
fn the_next_window_offers_the_files_that_did_open() {
    let mut window = in_folder_of_patterns();
    window.enter("File name", "ship");
    window.click("Open");
    window.enter("File name", "torn");
    let mut window = window.reopen(None);
    window.click("Open");
    assert!(!window.shows("torn.rle"));
    window.click("ship.rle");
    window.click("Open file");
    assert!(window.counts().1 == 5 && window.shows("HighLife"));
}
