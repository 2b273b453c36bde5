//! The common names of Life's objects.

use crate::rule::RuleTable;

/// Their codes hold no cells.
const SWITCH_ENGINES: [(&str, &str); 2] = [
    ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "block-laying switch engine"),
    ("yl384_1_59_7aeb1999980c43b4945fb7fcdb023326", "glider-producing switch engine"),
];

/// Some cells, their name, and who found them if that is recorded here.
pub(crate) type Named = (&'static str, &'static str, &'static str);

/// Single objects, by their apgcodes.
#[rustfmt::skip]
pub(crate) const NAMES: &[Named] = &[
    ("xs4_33", "block", ""),
    ("xs4_252", "tub", ""),
    ("xs5_253", "boat", ""),
    ("xs6_696", "beehive", ""),
    ("xs6_356", "ship", ""),
    ("xs6_25a4", "barge", ""),
    ("xs6_39c", "aircraft carrier", ""),
    ("xs6_bd", "snake", ""),
    ("xs7_2596", "loaf", ""),
    ("xs7_25ac", "long boat", ""),
    ("xs7_178c", "eater 1", ""),
    ("xs7_3lo", "python", ""),
    ("xs8_6996", "pond", ""),
    ("xs8_69ic", "mango", ""),
    ("xs8_25ak8", "long barge", ""),
    ("xs8_35ac", "long ship", ""),
    ("xs8_3pm", "shillelagh", ""),
    ("xs8_178k8", "tub with tail", ""),
    ("xs8_312ko", "canoe", ""),
    ("xs9_31ego", "integral sign", ""),
    ("xs9_178ko", "trans-boat with tail", ""),
    ("xs9_4aar", "hat", ""),
    ("xs9_25ako", "very long boat", ""),
    ("xs10_35ako", "very long ship", ""),
    ("xs10_g8o652z01", "boat-tie", ""),
    ("xs12_g8o653z11", "ship-tie", ""),
    ("xs14_g88m952z121", "half-bakery", ""),
    ("xs14_69bqic", "paperclip", ""),
    ("xs14_g88b96z123", "big S", ""),
    ("xs16_g88m996z1221", "bipond", ""),
    ("xp2_7", "blinker", ""),
    ("xp2_7e", "toad", ""),
    ("xp2_318c", "beacon", ""),
    ("xp2_2a54", "clock", ""),
    ("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", "pulsar", "John Conway"),
    ("xp15_4r4z4r4", "pentadecathlon", "John Conway"),
    ("xp30_w33z8kqrqk8zzzx33", "queen bee shuttle", "Bill Gosper"),
    ("xq4_153", "glider", "Richard K. Guy"),
    ("xq4_6frc", "lightweight spaceship", ""),
    ("xq4_27dee6", "middleweight spaceship", ""),
    ("xq4_27deee6", "heavyweight spaceship", ""),
    ("xs19_4aar0rbzx121", "eater 2", "Dave Buckingham"),
    ("xs40_y2g8o6pb8oz0ggcaa9o74z320f9", "eater 4", "Dave Buckingham"),
    ("xs12_raar", "table on table", ""),
    ("xs18_rhe0ehr", "dead spark coil", ""),
    ("xs15_354cgc453", "moose antlers", ""),
    ("xs10_178kk8", "beehive with tail", ""),
    ("xs8_32qk", "hook with tail", ""),
    ("xs9_178kc", "cis-boat with tail", ""),
    ("xs10_69ar", "loop", ""),
    ("xs11_g0s453z11", "elevener", ""),
    ("xs10_3542ac", "long integral", ""),
    ("xp2_31ago", "bipole", ""),
    ("xp2_g0k053z11", "tripole", ""),
    ("xp2_0g0k053z32", "quadpole", ""),
    ("xp2_g8gid1e8z1226", "great on-off", ""),
    ("xp2_rhewehr", "spark coil", ""),
    ("xp2_882030kgz010602", "phoenix", ""),
    ("xp3_4hh186z07", "caterer", "Dean Hickerson"),
    ("xp3_695qc8zx33", "jam", "Achim Flammenkamp"),
    ("xp3_32q4w8ozx11dd", "cuphook", "Rich Schroeppel"),
    ("xp4_37bkic", "mold", "Achim Flammenkamp"),
    ("xp4_ssj3744zw3", "mazing", "Dave Buckingham"),
    ("xp4_hv4a4vh", "monogram", "Dean Hickerson"),
    ("xp4_gg0g88bbgz11078c9a7066zy033", "pinwheel", "Simon Norton"),
    ("xp4_c4o796z6fvz321e96", "lightweight emulator", "Robert Wainwright"),
    ("xp4_c4o796zevvz643sic", "middleweight emulator", "Robert Wainwright"),
    ("xp4_c4o796zuvvzc97o4ozx11", "heavyweight emulator", "Robert Wainwright"),
    ("xp5_idiidiz01w1", "octagon II", "Sol Goodman and Arthur Taber"),
    ("xp5_3pmwmp3zx11", "fumarole", "Dean Hickerson"),
    ("xp6_ccb7w66z066", "unix", "Dave Buckingham"),
    ("xp7_0g88b5oz1255kk3033zy011", "burloaferimeter", "Dave Buckingham"),
    ("xp8_gk2gb3z11", "figure eight", "Simon Norton"),
    ("xp8_4b23021eaz57840c4d2", "Kok's galaxy", "Jan Kok"),
    ("xp8_g3jgz1ut", "blocker", "Robert Wainwright"),
    ("xp9_32acxca23zy04r4zy04r4zo8a6x6a8o", "snacker", "Mark Niemiec"),
    ("xp9_32acxca23zy0cuczggkcxckggz1y51", "worker bee", "Dave Buckingham"),
    ("xp14_j9d0d9j", "tumbler", "George Collins"),
    ("xp16_om999e0e999mozx8kc0ck8", "Rich's p16", "Rich Holmes"),
    ("xp16_g8cgx7964z1110gy08kkczw1347y01", "Achim's p16", "Achim Flammenkamp"),
    ("xp46_66w33y133w66zzzx3547x7453zzy033", "twin bees shuttle", "Bill Gosper"),
    ("xp46_wbdz0ggy2bdz2ddy125b8ozz066wc4ozy311", "Tanner's p46", "Tanner Jacobi"),
    ("xq3_mhqkzarahh0heezdhb5", "dart", "David Bell"),
    ("xq3_3u0228mc53bgzof0882d6koq1", "turtle", "Dean Hickerson"),
    ("xq4_027deee6z4eqscc6", "sidecar", "Hartmut Holzwart"),
    ("xq4_3518ow8c4624zwgc2e0kt288zw33", "Canada goose", "Jason Summers"),
    ("xq4_gx18nj88gz662p6401w1eck0gzy0112e68y16jv8zy51675c6", "big glider", "Dean Hickerson"),
    ("xq5_ug1hmgc865da808ad568cgmh1guz124w6yb6w421", "spider", "David Bell"),
    ("xq5_xg8ud2x2du8gz0ggt884y1488tggz0g804a4y14a408gzw2hb4wo0ow4bh2zy0pnp0v0v0pnpzy25rh0hr5zxgo89b707b98ogz772y9277", "snail", "Tim Coe"),
    ("xq6_03m0m3y03m0m3zw3gn3aaaa3ng3zwu97y279uz22qggy2ggq22zxq03q22q30qzxdidy0did", "dragon", "Paul Tooke"),
    ("xq6_yyocxukcy6gocs20h0a38bac2qq73uszyjo4w8y0e4mo0vu0o606s6444u08clav0h03g440qq1333333x11zy9ecec2ik032i210sw3f0hy011w70401011033547442zy0emj896he1e1kif6q2gc50ew9qb30dzgo403gg066m32w11z34407q441n6zy311", "Sir Robin", "Adam P. Goucher and Tomas Rokicki"),
    ("xq7_3nw17862z6952", "loafer", "Josh Ball"),
    ("xq7_7dfxg88gxfd7zw123u2222u321", "weekender", "David Eppstein"),
    ("xq10_ss1w1ssz0gommogz0r1gg1rzw5445", "fireship", "Simon Ekström"),
    ("xq12_fh1i0i1hfzw8sms8zxfjf", "Schick engine", "Paul Schick"),
    ("xq16_gcbgzvgg826frc", "Coe ship", "Tim Coe"),
    ("xq10_o5995ozes88sezw33", "copperhead", "zdr"),
];

/// Active regions, and groups of objects. No census has these.
#[rustfmt::skip]
pub(crate) const OTHER_NAMES: &[Named] = &[
    ("o$obo$3o$2bo!", "Herschel", ""),
    ("ob2o$3o$bo!", "B-heptomino", ""),
    ("3o$obo$obo!", "pi-heptomino", ""),
    ("b3o$2o$b2o!", "E-heptomino", ""),
    ("2o$bo$bo$b3o!", "F-heptomino", ""),
    ("2o$bo$b2o$2b2o!", "I-heptomino", ""),
    ("2b2o$3o$bo!", "century", ""),
    ("3o2$bo$bo$bo!", "thunderbird", ""),
    ("2b2o$b2o$2o!", "stairstep hexomino", ""),
    ("3o$bo!", "T-tetromino", ""),
    ("2o$obo$2b2o!", "block and glider", ""),
    ("b2o$o2bo$bobo$2b2o!", "wing", ""),
    ("b2o$o2bo$bo2bo$2b3o!", "dove", ""),
    ("3o$o2bo$o2bo$b2o!", "teardrop", ""),
    ("3o3b3o$obo3bobo$3o3b3o!", "pre-pulsar", ""),
    ("o5bo$2bo3bo$2bo2bobo$bobo!", "bunnies", "Robert Wainwright and Andrew Trevorrow"),
    ("10b3o$10bo$10bo3bo$11bo2bo$12b3o2$bo$obo$bo!", "Lidka", "Andrzej Okrasinski and David Bell"),
    ("xs24_y1696z2552wgw2552zy1343", "honey farm", ""),
    ("xp2_s01110szw222", "traffic light", ""),
    ("xs24_g8o653wggz11wokc321", "fleet", ""),
    ("xs28_g88m952g8gz1218kid221", "bakery", ""),
    ("xs8_rr", "bi-block", ""),
    ("xs31_6952gg2u08k8z064k5421zw121", "eater 3", "Dave Buckingham"),
    ("3bo$2bobo$bo3bo$2b3o$2o3b2o!", "queen bee", "Bill Gosper"),
];

/// Only Life's objects have names.
pub(crate) fn name_of(apgcode: &str, rule: &RuleTable) -> Option<&'static str> {
    let mut names = NAMES
        .iter()
        .map(|it| (it.0, it.1))
        .chain(SWITCH_ENGINES)
        .filter(|_| *rule == RuleTable::LIFE);
    names.find(|(code, _)| *code == apgcode).map(|(_, name)| name)
}
