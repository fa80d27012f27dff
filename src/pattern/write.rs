//! The ways out: a file, a stream or a piece of text.

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::heading::Heading;
use super::{Format, Pattern, Snapshot, array, gzip, life, macrocell, npy, pbm, plaintext, rle};
use crate::error::invalid;
use crate::whole_file::WholeFile;
use crate::world::Form;
use crate::world::tree::Tree;
use crate::{BigPoint, BigRect, Bitmap, Error, Rect, Result};

impl Pattern {
    /// Writes the pattern in the format that `path` ends in. If that fails, an old file is left as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.page(Format::of(path.as_ref())?)?.save(path.as_ref())
    }

    /// Writes the pattern to a stream. Errors call it `name`.
    pub fn write(&self, format: Format, out: impl Write, name: &str) -> Result<()> {
        self.page(format)?.write(out, name)
    }

    /// The pattern as RLE text.
    pub fn to_rle(&self) -> Result<String> {
        let mut text = Vec::new();
        self.write(Format::Rle, &mut text, "text")?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }

    fn page(&self, format: Format) -> Result<Page<'_>> {
        self.validate()?;
        let Self { rule, topology, generation, .. } = *self;
        let heading = Heading {
            rule,
            topology,
            generation: generation.into(),
            credits: &self.credits,
            offset: BigPoint::default(),
        };
        Page::new(format, heading, Body::Bitmap(Cow::Borrowed(&self.cells)))
    }
}

impl Snapshot {
    /// Like [`Pattern::save`]. Only macrocell holds a tree as it is. For another format it is
    /// expanded, and if it is too large for that, this fails at once.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.page(Format::of(path.as_ref())?)?.save(path.as_ref())
    }

    /// The bytes that [`Self::save`] would write.
    pub fn to_file_bytes(&self, path: &Path) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let written = self.page(Format::of(path)?)?.encode_file(path, &mut bytes);
        written.map(|()| bytes).map_err(|cause| Error::writing(path.display(), cause))
    }

    /// Saves an array of just the `area`, which the cells must lie within. `path` ends in `.npy` or `.pbm`.
    pub(crate) fn save_area(self, area: &BigRect, path: &Path) -> Result<()> {
        let (Self { cells, rule, topology, generation, credits }, format) = (self, Format::of(path)?);
        if !format.is_array() {
            return Err(invalid!("a region is saved as .npy or .pbm, not as {}", format.name()));
        }
        format.check(&rule, topology)?;
        let (cells, frame) = array::framed(cells, area)?;
        let heading = Heading { rule, topology, generation, credits: &credits, offset: area.min.clone() };
        Page { format, heading, body: Body::Array(Cow::Owned(cells), frame) }.save(path)
    }

    /// Like [`Self::save`], to a stream. Errors call it `name`.
    pub fn write(&self, format: Format, out: impl Write, name: &str) -> Result<()> {
        self.page(format)?.write(out, name)
    }

    fn page(&self, format: Format) -> Result<Page<'_>> {
        self.validate()?;
        let Self { rule, topology, .. } = *self;
        let (generation, mut offset) = (self.generation.clone(), BigPoint::default());
        let body = match (&self.cells.0, format) {
            (Form::Bitmap(bitmap), _) => Body::Bitmap(Cow::Borrowed(bitmap)),
            (Form::Tree(tree), Format::Macrocell) => Body::Tree(tree),
            (Form::Tree(_), _) => {
                let bounds = self.cells.bounds();
                format.check_size(bounds.clone(), topology)?;
                let mut cells = self.cells.clone();
                // RLE and plaintext give one corner, and the cells from there.
                if let Some(far) = bounds.filter(|bounds| bounds.near().is_err() && format != Format::Life106) {
                    (cells, offset) = (cells.moved(&(&offset - &far.min))?, far.min);
                }
                let too_large = |cause| invalid!("this world is too large for {}; use .mc ({cause})", format.name());
                Body::Bitmap(Cow::Owned(cells.into_bitmap().map_err(too_large)?))
            }
        };
        Page::new(format, Heading { rule, topology, generation, credits: &self.credits, offset }, body)
    }
}

enum Body<'a> {
    Bitmap(Cow<'a, Bitmap>),
    /// Only for macrocell.
    Tree(&'a Tree),
    /// Only for arrays, with the rectangle that they show.
    Array(Cow<'a, Bitmap>, Rect),
}

/// A world that its format can hold.
struct Page<'a> {
    format: Format,
    heading: Heading<'a>,
    body: Body<'a>,
}

impl<'a> Page<'a> {
    fn new(format: Format, heading: Heading<'a>, body: Body<'a>) -> Result<Self> {
        format.check(&heading.rule, heading.topology)?;
        let Body::Bitmap(cells) = body else { return Ok(Self { format, heading, body }) };
        let bounds = cells.bounds().map(BigRect::from);
        format.check_size(bounds.clone(), heading.topology)?;
        let body = match format.is_array() {
            true => Body::Array(cells, heading.topology.frame_around(bounds).near()?),
            false => Body::Bitmap(cells),
        };
        Ok(Self { format, heading, body })
    }

    fn save(&self, path: &Path) -> Result<()> {
        let file = WholeFile::create(path)?;
        self.encode_file(path, BufWriter::with_capacity(1 << 16, file.handle())).map_err(|cause| file.error(cause))?;
        file.commit()
    }

    fn encode_file(&self, path: &Path, mut out: impl Write) -> io::Result<()> {
        if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gz")) {
            let mut packed = BufWriter::new(gzip::Packer::new(&mut out));
            self.encode(&mut packed).and_then(|()| packed.into_inner()?.finish())
        } else {
            self.encode(&mut out).and_then(|()| out.flush())
        }
    }

    fn write(&self, out: impl Write, name: &str) -> Result<()> {
        let mut out = BufWriter::new(out);
        self.encode(&mut out).and_then(|()| out.flush()).map_err(|cause| Error::writing(name, cause))
    }

    fn encode(&self, out: &mut dyn Write) -> io::Result<()> {
        match (&self.body, self.format) {
            (Body::Tree(tree), _) => macrocell::write_tree(&self.heading, tree, out),
            (Body::Bitmap(cells), Format::Macrocell) => macrocell::write_bitmap(&self.heading, cells, out),
            (Body::Bitmap(cells), Format::Plaintext) => plaintext::write(&self.heading, cells, out),
            (Body::Bitmap(cells), Format::Life106) => life::write_106(&self.heading, cells, out),
            (Body::Bitmap(cells), _) => rle::write(&self.heading, cells, out),
            (Body::Array(cells, frame), Format::Pbm) => pbm::write(&self.heading, cells, *frame, out),
            (Body::Array(cells, frame), _) => npy::write(cells, *frame, out),
        }
    }
}
