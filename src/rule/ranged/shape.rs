//! Golly's neighbourhoods for Larger than Life.

use crate::error::excerpt;

#[derive(Clone)]
pub struct Shape {
    /// What follows the `N` in a rule.
    pub letter: char,
    /// What follows the `R`.
    range: i64,
    /// For `@` and `W`: the weights in reading order.
    weights: Vec<i32>,
    pub is_hexagonal: bool,
    /// Whether it is upside down for every other cell, as on a chessboard.
    pub is_triangular: bool,
}

impl Shape {
    /// Reads what follows the `N`. Also returns the states' weights, if it has any.
    pub fn read(text: &str, range: i64) -> Result<(Self, Option<Vec<i32>>), String> {
        let mut letters = text.chars();
        let (letter, rest) = (letters.next().unwrap_or(' '), letters.as_str());
        let most = match letter {
            'G' => 50,
            'L' => 250,
            _ => 500,
        };
        if !(1..=most).contains(&range) {
            return Err(format!("the range must be from 1 to {most}"));
        }
        let is_listed = "@W".contains(letter);
        if !(is_listed || "MNC2BD+X*#HA3LG".contains(letter) && rest.is_empty()) {
            return Err(format!("N{} is no neighbourhood; N is followed by one of MNC2BD+X*#HA3LG@W", excerpt(text)));
        }
        let (is_hexagonal, is_triangular) =
            ("HA3".contains(letter) || rest.ends_with('H'), letter == 'L' || rest.ends_with('L'));
        let rest = rest.strip_suffix(['H', 'L']).unwrap_or(rest);
        let (list, of_states) = match rest.split_once(',') {
            Some((list, of_states)) if letter == 'W' => (list, Some(hexadecimal(of_states)?)),
            _ => (rest, None),
        };
        let weights =
            if is_listed { weights(letter, hexadecimal(list)?, (2 * range as usize + 1).pow(2))? } else { vec![] };
        Ok((Self { letter, range, weights, is_hexagonal, is_triangular }, of_states))
    }

    pub fn reach(&self) -> i64 {
        if self.letter == 'L' { 2 * self.range } else { self.range }
    }

    fn weight(&self, x: i64, y: i64) -> i32 {
        let r = self.range;
        let is_inside = match self.letter {
            'M' => true,
            'N' => x.abs() + y.abs() <= r,
            'C' => x * x + y * y <= r * r + r,
            '2' => x * x + y * y <= r * r,
            'B' => (x + y) % 2 != 0,
            'D' => (x + y) % 2 == 0,
            '+' => x == 0 || y == 0,
            'X' => x.abs() == y.abs(),
            '*' => x == 0 || y == 0 || x.abs() == y.abs(),
            '#' => x.abs() == 1 || y.abs() == 1,
            'H' => (x - y).abs() <= r,
            'A' => x == 0 || y == 0 || x == y,
            '3' => x == 0 && y <= 0 || y == 0 && x <= 0 || x == y && x > 0,
            'L' => x.abs() <= 2 * r - y.abs() + i64::from(y < 0),
            'G' => return ((r + 1 - x.abs()) * (r + 1 - y.abs())) as i32,
            _ => return self.weights[((y + r) * (2 * r + 1) + x + r) as usize],
        };
        is_inside.into()
    }

    /// Each place with its weight, column by column. The centre is among them where that keeps the outline simple.
    pub fn cells(&self) -> impl Iterator<Item = ([i64; 2], i32)> {
        let places = (-self.reach()..=self.reach()).flat_map(|x| (-self.range..=self.range).map(move |y| [x, y]));
        places.map(|[x, y]| ([x, y], self.weight(x, y))).filter(|&(_, weight)| weight != 0)
    }

    /// Of the negative weights, and of the positive ones.
    pub fn totals(&self) -> [i64; 2] {
        self.cells().fold([0; 2], |[negative, positive], (_, weight)| {
            [negative + i64::from(weight.min(0)), positive + i64::from(weight.max(0))]
        })
    }

    /// What a live cell's sum has beyond the count that a rule's `S` speaks of.
    pub fn excess(&self, counts_middle: bool) -> i64 {
        match self.letter {
            'W' => 0,
            // Golly counts a Gaussian's centre by its weight, and then once more like any other shape's.
            'G' => -i64::from(counts_middle),
            _ => i64::from(self.weight(0, 0)) - i64::from(counts_middle),
        }
    }
}

fn hexadecimal(text: &str) -> Result<Vec<i32>, String> {
    let digit = |c: char| c.to_digit(16).map(|digit| digit as i32);
    text.chars().map(digit).collect::<Option<_>>().ok_or_else(|| "a neighbourhood is listed in hexadecimal".into())
}

fn weights(letter: char, digits: Vec<i32>, cells: usize) -> Result<Vec<i32>, String> {
    let signed = |value: i32, sign: i32| if value & sign == 0 { value } else { sign - value };
    match letter {
        '@' if digits.len() == cells / 4 => {
            let mut bits: Vec<_> = digits.iter().flat_map(|digit| [3, 2, 1, 0].map(|bit| digit >> bit & 1)).collect();
            bits.insert(cells / 2, 0);
            Ok(bits)
        }
        '@' => Err(format!("at this range N@ takes {} digits, not {}", cells / 4, digits.len())),
        _ if digits.len() == cells => Ok(digits.iter().map(|&digit| signed(digit, 8)).collect()),
        _ if digits.len() == 2 * cells => {
            Ok(digits.chunks(2).map(|pair| signed(pair[0] << 4 | pair[1], 128)).collect())
        }
        _ => Err(format!("at this range NW takes {cells} digits or {}, not {}", 2 * cells, digits.len())),
    }
}
