//! The tables that need no file. Their names and the numbers of their states are Golly's, so patterns pass both ways.

use super::Table;
use crate::rule::kept::{Keeper, Kept};

/// Each name, and its text with a semicolon for each line break.
const TABLES: [(&str, &str); 3] =
    [("WireWorld", WIRE_WORLD), ("Langtons-Ant", LANGTONS_ANT), ("Langtons-Loops", LANGTONS_LOOPS)];

/// Brian Silverman's, as A. K. Dewdney gave it in Scientific American, January 1990. A head becomes a tail, a tail
/// wire, and wire a head if one or two of its neighbours are heads.
const WIRE_WORLD: &str = "@TABLE; n_states:4; neighborhood:Moore; symmetries:permute;
    var a={0,1,2,3}; var b=a; var c=a; var d=a; var e=a; var f=a; var g=a; var h=a;
    var p={0,2,3}; var q=p; var r=p; var s=p; var t=p; var u=p;
    1,a,b,c,d,e,f,g,h,2; 2,a,b,c,d,e,f,g,h,3; 3,1,a,p,q,r,s,t,u,1;
    @COLORS; 1 120 220 255; 2 255 255 255; 3 200 110 30;
    @NAMES; 0 empty; 1 electron head; 2 electron tail; 3 wire";

/// From Christopher Langton, "Studying artificial life with cellular automata", Physica D 22, 1986. The ant turns
/// right on a blank cell and left on a painted one, changes that cell, and steps on. Ants that meet vanish.
/// `n` is an ant that will come in from the north and `N` anything else there, and so on.
const LANGTONS_ANT: &str = "@TABLE; n_states:10; neighborhood:vonNeumann; symmetries:none;
    var blank={0,6,7,8,9}; var painted={1,2,3,4,5}; var a={blank,painted}; var b=a; var c=a; var d=a;
    var n={3,9}; var N={0,1,2,4,5,6,7,8}; var e={4,6}; var E={0,1,2,3,5,7,8,9};
    var s={5,7}; var S={0,1,2,3,4,6,8,9}; var w={2,8}; var W={0,1,3,4,5,6,7,9};
    blank,N,E,s,W,2; blank,N,E,S,w,3; blank,n,E,S,W,4; blank,N,e,S,W,5; blank,a,b,c,d,0;
    painted,N,E,s,W,6; painted,N,E,S,w,7; painted,n,E,S,W,8; painted,N,e,S,W,9; painted,a,b,c,d,1;
    @COLORS; 2 255 70 70; 3 255 70 70; 4 255 70 70; 5 255 70 70; 6 255 190 60; 7 255 190 60; 8 255 190 60; 9 255 190 60;
    @NAMES; 0 blank; 1 painted; 2 ant facing north; 3 ant facing east; 4 ant facing south; 5 ant facing west;
    6 ant facing north, on paint; 7 ant facing east, on paint; 8 ant facing south, on paint;
    9 ant facing west, on paint";

/// Those that change a cell, among the transitions in Christopher Langton, "Self-reproduction in cellular
/// automata", Physica D 10, 1984.
const LANGTONS_LOOPS: &str = "@TABLE; n_states:8; neighborhood:vonNeumann; symmetries:rotate4;
    000012; 000063; 000071; 000112; 000122; 000132; 000212; 000262; 000272; 000525; 000622; 000722; 001022; 002125;
    002322; 005222; 012321; 012421; 012525; 012621; 012721; 012751; 014221; 014321; 014421; 014721; 016251; 017221;
    017255; 017521; 017621; 017721; 025271; 100077; 100244; 100277; 101244; 101277; 102026; 102244; 102263; 102277;
    102327; 102424; 102626; 102644; 102677; 102710; 102727; 105427; 111244; 111277; 111522; 112244; 112277; 112424;
    112727; 122244; 122277; 122434; 122547; 123244; 123277; 124255; 124267; 125275; 200071; 200250; 200326; 200423;
    200517; 200575; 202073; 202321; 202520; 203216; 203226; 205521; 205725; 211261; 300022; 300041; 300076; 300421;
    300622; 301021; 301220; 302511; 401120; 401220; 401250; 402120; 402221; 402326; 402520; 403221; 500022; 500232;
    500272; 500520; 502022; 502122; 502152; 502220; 502244; 502722; 512122; 512220; 512422; 512722; 600011; 600021;
    602120; 612125; 612131; 612225; 701120; 701220; 701250; 702120; 702221; 702251; 702321; 702525; 702720;
    @COLORS; 1 50 90 230; 2 215 55 70; 3 70 220 110; 4 255 220 60; 5 235 100 235; 6 255 255 255; 7 80 235 235;
    @NAMES; 0 empty; 1 core; 2 sheath; 4 turn left; 7 extend";

pub fn find(name: &str) -> Option<Kept<Table>> {
    static KEPT: Keeper<Table> = Keeper::new();
    let (name, text) = TABLES.into_iter().find(|&(known, _)| known == name)?;
    KEPT.keep(name, || Table::parse(name, &text.replace(';', "\n"))).ok()
}
