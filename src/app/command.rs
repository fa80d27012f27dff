//! The one table of commands, which drives keys, buttons, tooltips and help.

use egui::{Event, Key, Modifiers};
use teralife::Transform;

use super::canvas::Tool;
use crate::host;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    PlayOrPause,
    Step,
    StepBack,
    Faster,
    Slower,
    Reset,
    NewSoup,
    NewPlane,
    Tool(Tool),
    ZoomIn,
    ZoomOut,
    /// Moves the paste, the selection or the view.
    Arrow(i8, i8),
    Fit,
    Follow,
    Counts,
    /// Larger, smaller, or with 0 as usual.
    InterfaceZoom(i8),
    GridLines,
    NextTheme,
    FullScreen,
    Panels,
    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    SelectAll,
    Clear,
    RandomFill,
    Transform(Transform),
    Advance,
    NextPasteMode,
    Cancel,
    Open,
    OpenClipboard,
    Save,
    Share,
    Embed,
    Screenshot,
    Record,
    Identify,
    Help,
    Quit,
}

#[derive(Clone, Copy)]
enum Binding {
    /// With or without Shift, which some layouts need to reach the key.
    Plain(Key),
    /// With Ctrl, or Cmd on macOS.
    Ctrl(Key),
    CtrlShift(Key),
    /// For symbols that have no key of their own.
    Typed(&'static str),
}

pub struct Entry {
    pub command: Command,
    pub label: &'static str,
    pub help: &'static str,
    bindings: &'static [Binding],
}

const fn entry(command: Command, label: &'static str, bindings: &'static [Binding], help: &'static str) -> Entry {
    Entry { command, label, help, bindings }
}

#[rustfmt::skip]
pub const GROUPS: [(&str, &[Entry]); 5] = {
    use {Binding::*, Command as C, Transform as T};
    [
        ("Run", &[
            entry(C::PlayOrPause, "Play", &[Plain(Key::P), Plain(Key::Enter)], "Play or pause"),
            entry(C::Step, "Step", &[Plain(Key::Space)], "Pause, or run one generation"),
            entry(C::StepBack, "Back", &[Plain(Key::B), Plain(Key::Backspace)], "One generation back"),
            entry(C::Faster, "Faster", &[Plain(Key::Plus), Plain(Key::Equals)], "Faster"),
            entry(C::Slower, "Slower", &[Plain(Key::Minus)], "Slower"),
            entry(C::Reset, "Reset", &[Plain(Key::R)], "Back to the starting pattern"),
            entry(C::NewSoup, "New soup", &[Plain(Key::N)], "New random soup"),
            entry(C::Identify, "Identify", &[Plain(Key::I)], "Identify the selection, or all"),
        ]),
        ("View", &[
            entry(C::ZoomIn, "Zoom in", &[Plain(Key::CloseBracket)], "Zoom in"),
            entry(C::ZoomOut, "Zoom out", &[Plain(Key::OpenBracket)], "Zoom out"),
            entry(C::Arrow(-1, 0), "Left", &[Plain(Key::ArrowLeft)], ""),
            entry(C::Arrow(1, 0), "Right", &[Plain(Key::ArrowRight)], ""),
            entry(C::Arrow(0, -1), "Up", &[Plain(Key::ArrowUp)], ""),
            entry(C::Arrow(0, 1), "Down", &[Plain(Key::ArrowDown)], ""),
            entry(C::Fit, "Fit", &[Plain(Key::F)], "Fit the world in the window"),
            entry(C::Follow, "Follow", &[Plain(Key::T)], "Follow the selected ship, or all"),
            entry(C::Counts, "Show counts", &[Plain(Key::E)], "Neighbour counts and fates"),
            entry(C::GridLines, "Grid lines", &[Plain(Key::L)], "Grid lines on or off"),
            entry(C::NextTheme, "Next theme", &[Plain(Key::C)], "Next theme"),
            entry(C::FullScreen, "Full screen", &[Plain(Key::F11)], "Full screen"),
            entry(C::Panels, "Hide panels", &[Plain(Key::Tab)], "Hide or show the panels"),
            entry(C::InterfaceZoom(1), "Larger", &[Ctrl(Key::Plus), Ctrl(Key::Equals)], "Larger text and buttons"),
            entry(C::InterfaceZoom(-1), "Smaller", &[Ctrl(Key::Minus)], "Smaller text and buttons"),
            entry(C::InterfaceZoom(0), "Usual size", &[Ctrl(Key::Num0)], "Text and buttons as usual"),
            entry(C::Help, "Help", &[Plain(Key::H), Plain(Key::F1)], "Keys and mouse"),
        ]),
        ("Tools", &[
            entry(C::Tool(Tool::Draw), "Draw", &[Plain(Key::Num1), Plain(Key::F2)], "Draw or erase"),
            entry(C::Tool(Tool::Line), "Line", &[Plain(Key::Num2)], "Draw lines"),
            entry(C::Tool(Tool::Rectangle), "Rectangle", &[Plain(Key::Num3)], "Draw rectangles"),
            entry(C::Tool(Tool::Select), "Select", &[Plain(Key::Num4), Plain(Key::F4)], "Select, and move the selection"),
            entry(C::Tool(Tool::Pan), "Pan", &[Plain(Key::Num5), Plain(Key::F5)], "Move the view"),
        ]),
        ("Edit", &[
            entry(C::Undo, "Undo", &[Ctrl(Key::Z)], "Undo"),
            entry(C::Redo, "Redo", &[CtrlShift(Key::Z), Ctrl(Key::Y)], "Redo"),
            entry(C::Cut, "Cut", &[Ctrl(Key::X)], "Cut the selection"),
            entry(C::Copy, "Copy", &[Ctrl(Key::C)], "Copy the selection, or all, as RLE"),
            entry(C::Paste, "Paste", &[Ctrl(Key::V)], "Paste a pattern, then click to place it"),
            entry(C::SelectAll, "Select all", &[Ctrl(Key::A)], "Select all"),
            entry(C::Clear, "Clear", &[Plain(Key::Delete)], "Clear the selection, or all"),
            entry(C::RandomFill, "Random fill", &[Ctrl(Key::Num5)], "Fill the selection at random"),
            entry(C::Transform(T::Clockwise), "Rotate right", &[Typed(">")], "Rotate clockwise"),
            entry(C::Transform(T::Anticlockwise), "Rotate left", &[Typed("<")], "Rotate anticlockwise"),
            entry(C::Transform(T::FlipHorizontal), "Flip sideways", &[Plain(Key::X)], "Flip left to right"),
            entry(C::Transform(T::FlipVertical), "Flip upside down", &[Plain(Key::Y)], "Flip top to bottom"),
            entry(C::Advance, "Next phase", &[Plain(Key::A)], "Advance the selection or paste alone"),
            entry(C::NextPasteMode, "Next paste mode", &[Plain(Key::M)], "Next paste mode"),
            entry(C::Cancel, "Deselect", &[Plain(Key::Escape)], "Cancel a paste, or deselect"),
        ]),
        ("Files", &[
            entry(C::NewPlane, "New plane", &[Ctrl(Key::N)], "New empty plane"),
            entry(C::Open, "Open", &[Ctrl(Key::O)], "Open a pattern file"),
            entry(C::OpenClipboard, "Open clipboard", &[CtrlShift(Key::O)], "Open the clipboard as a world"),
            entry(C::Save, "Save", &[Ctrl(Key::S)], "Save the world"),
            entry(C::Share, "Share", &[Plain(Key::U)], "Copy a link to the selection, or all"),
            entry(C::Embed, "Embed", &[Plain(Key::J)], "Copy that link as an iframe tag"),
            entry(C::Screenshot, "Screenshot", &[Plain(Key::F12), Plain(Key::S)], "Save the view as a PNG"),
            entry(C::Record, "Record", &[Plain(Key::F9)], "Start or stop a recording"),
            entry(C::Quit, "Quit", &[Ctrl(Key::Q)], "Quit"),
        ]),
    ]
};

fn entries() -> impl Iterator<Item = &'static Entry> {
    GROUPS.iter().flat_map(|(_, entries)| *entries)
}

impl Command {
    pub fn entry(self) -> &'static Entry {
        entries().find(|entry| entry.command == self).expect("every command is in the table")
    }

    /// The command that a key event asks for. Keys go by their meaning, or by position on non-Latin layouts.
    pub fn for_event(event: &Event) -> Option<Self> {
        let matches = |binding: &Binding| match (*binding, event) {
            (Binding::Typed(symbol), Event::Text(text)) => symbol == text,
            (binding, &Event::Key { key, pressed: true, modifiers: Modifiers { command, shift, alt, .. }, .. }) => {
                // Windows reports AltGr as Ctrl and Alt.
                let ctrl = command && !alt;
                match binding {
                    Binding::Plain(bound) => key == bound && !ctrl && !(alt && key == Key::Tab),
                    // Most layouts need Shift for the plus sign.
                    Binding::Ctrl(bound) => key == bound && ctrl && (!shift || key == Key::Plus),
                    Binding::CtrlShift(bound) => key == bound && ctrl && shift,
                    Binding::Typed(_) => false,
                }
            }
            _ => false,
        };
        match event {
            Event::Cut => Some(Self::Cut),
            Event::Copy => Some(Self::Copy),
            _ => entries().find(|entry| entry.bindings().any(matches)).map(|entry| entry.command),
        }
    }

    /// Whether holding its key down should repeat it.
    pub fn repeats(self) -> bool {
        use Command::*;
        matches!(self, Step | StepBack | Faster | Slower | ZoomIn | ZoomOut | Arrow(..) | Advance | Undo | Redo)
    }
}

impl Binding {
    fn belongs_to_browser(self) -> bool {
        use Key::*;
        matches!(
            self,
            Self::Plain(F1 | F5 | F11 | F12)
                | Self::Ctrl(N | Q | Plus | Equals | Minus | Num0 | Num5)
                | Self::CtrlShift(O)
        )
    }
}

impl Entry {
    /// Those that work on this host. A desktop has no page that a link could lead to.
    fn bindings(&self) -> impl Iterator<Item = &Binding> {
        self.bindings.iter().filter(|binding| match host::IS_PAGE {
            true => !binding.belongs_to_browser(),
            false => !matches!(self.command, Command::Share | Command::Embed),
        })
    }

    /// Such as "P, Enter".
    pub fn keys(&self) -> String {
        let ctrl = if host::is_mac() { "Cmd" } else { "Ctrl" };
        let name = |key: Key| match key {
            Key::Minus => "-",
            Key::Plus | Key::Equals | Key::OpenBracket | Key::CloseBracket => key.symbol_or_name(),
            _ => key.name(),
        };
        let spell = |binding: &Binding| match *binding {
            Binding::Plain(key) => name(key).to_owned(),
            Binding::Ctrl(key) => format!("{ctrl}+{}", name(key)),
            Binding::CtrlShift(key) => format!("{ctrl}+Shift+{}", name(key)),
            Binding::Typed(symbol) => symbol.to_owned(),
        };
        self.bindings().map(spell).collect::<Vec<_>>().join(", ")
    }
}
