//! Reads a `@TREE` section: nodes, children first, each with its height and a child for every state.

use super::{Flaw, Law, Line, parse_state};
use crate::error::excerpt;
use crate::rule::Neighbourhood;
use crate::rule::decisions::Builder;

pub fn read(start: usize, lines: &[Line]) -> Result<(Law, Neighbourhood), Flaw> {
    let flaw = |line: usize, cause: &str| Flaw { line, cause: cause.into() };
    let (settings, nodes) = lines.split_at(lines.iter().take_while(|(_, line)| line.contains('=')).count());
    let setting = |name: &str| {
        let value = |&(line, text): &Line| {
            let (key, value) = text.split_once('=')?;
            Some((line, value.trim().parse::<usize>().ok().filter(|_| key.trim() == name)?))
        };
        settings.iter().find_map(value).ok_or_else(|| flaw(start, &format!("a tree needs a line {name}=number")))
    };
    let states = match setting("num_states")? {
        (_, states @ 2..=256) => states,
        (line, _) => return Err(flaw(line, "num_states must be from 2 to 256")),
    };
    let (places, neighbourhood): (&[usize], _) = match setting("num_neighbors")? {
        (_, 4) => (&[1, 3, 5, 7, 4], Neighbourhood::VonNeumann),
        (_, 8) => (&[0, 2, 6, 8, 1, 3, 5, 7, 4], Neighbourhood::Moore),
        (line, _) => return Err(flaw(line, "num_neighbors must be 4 or 8")),
    };
    let (line, count) = setting("num_nodes")?;
    if count != nodes.len() {
        return Err(flaw(line, &format!("num_nodes is {count}, but there are {}", nodes.len())));
    }
    let (mut builder, mut known) = (Builder::new(states, places), Vec::new());
    for &(line, text) in nodes {
        let node = read_node(text, states, places.len(), &known)
            .and_then(|(height, children)| Ok((height, builder.node(places.len() - height, children)?)));
        known.push(node.map_err(|cause| Flaw { line, cause })?);
    }
    match known.last() {
        Some(&(height, root)) if height == places.len() => Ok((Law::Tree(builder.finish(root)), neighbourhood)),
        _ => Err(flaw(lines[lines.len() - 1].0, &format!("the last node must be of level {}", places.len()))),
    }
}

/// `known` has the height and the number of each earlier node.
fn read_node(text: &str, states: usize, highest: usize, known: &[(usize, u16)]) -> Result<(usize, Vec<u16>), String> {
    let mut words = text.split_whitespace();
    let height = words.next().and_then(|word| word.parse().ok()).filter(|height| (1..=highest).contains(height));
    let height = height.ok_or_else(|| format!("a node starts with its level, from 1 to {highest}"))?;
    let child = |word: &str| match word.parse().ok().and_then(|index: usize| known.get(index)) {
        _ if height == 1 => parse_state(word, states).map(u16::from),
        Some(&(below, node)) if below + 1 == height => Ok(node),
        _ => Err(format!("\"{}\" is no earlier node of level {}", excerpt(word), height - 1)),
    };
    match words.map(child).collect::<Result<Vec<_>, _>>()? {
        children if children.len() == states => Ok((height, children)),
        children => Err(format!("a node has a child for each of the {states} states, and this has {}", children.len())),
    }
}
