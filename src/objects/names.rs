//! The common names of the objects that Life's soups leave most often.

use crate::rule::RuleTable;

/// Their codes hold no cells.
const SWITCH_ENGINES: [(&str, &str); 2] = [
    ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "block-laying switch engine"),
    ("yl384_1_59_7aeb1999980c43b4945fb7fcdb023326", "glider-producing switch engine"),
];

/// Each apgcode, and its name.
pub(crate) const NAMES: [(&str, &str); 41] = [
    ("xs4_33", "block"),
    ("xs4_252", "tub"),
    ("xs5_253", "boat"),
    ("xs6_696", "beehive"),
    ("xs6_356", "ship"),
    ("xs6_25a4", "barge"),
    ("xs6_39c", "aircraft carrier"),
    ("xs6_bd", "snake"),
    ("xs7_2596", "loaf"),
    ("xs7_25ac", "long boat"),
    ("xs7_178c", "eater 1"),
    ("xs7_3lo", "python"),
    ("xs8_6996", "pond"),
    ("xs8_69ic", "mango"),
    ("xs8_25ak8", "long barge"),
    ("xs8_35ac", "long ship"),
    ("xs8_3pm", "shillelagh"),
    ("xs8_178k8", "tub with tail"),
    ("xs8_312ko", "canoe"),
    ("xs9_31ego", "integral sign"),
    ("xs9_178ko", "trans-boat with tail"),
    ("xs9_4aar", "hat"),
    ("xs9_25ako", "very long boat"),
    ("xs10_35ako", "very long ship"),
    ("xs10_g8o652z01", "boat-tie"),
    ("xs12_g8o653z11", "ship-tie"),
    ("xs14_g88m952z121", "half-bakery"),
    ("xs14_69bqic", "paperclip"),
    ("xs14_g88b96z123", "big S"),
    ("xs16_g88m996z1221", "bipond"),
    ("xp2_7", "blinker"),
    ("xp2_7e", "toad"),
    ("xp2_318c", "beacon"),
    ("xp2_2a54", "clock"),
    ("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", "pulsar"),
    ("xp15_4r4z4r4", "pentadecathlon"),
    ("xp30_w33z8kqrqk8zzzx33", "queen bee shuttle"),
    ("xq4_153", "glider"),
    ("xq4_6frc", "lightweight spaceship"),
    ("xq4_27dee6", "middleweight spaceship"),
    ("xq4_27deee6", "heavyweight spaceship"),
];

/// Only Life's objects have names.
pub(crate) fn name_of(apgcode: &str, rule: &RuleTable) -> Option<&'static str> {
    let names = NAMES.iter().chain(&SWITCH_ENGINES).filter(|_| *rule == RuleTable::LIFE);
    names.copied().find(|(code, _)| *code == apgcode).map(|(_, name)| name)
}
