from importlib.util import find_spec

import numpy as np
import pytest

import aabench
import synthetic
from aabench import InputError
from aabench_plugins.encoders import esm2

NAME = "facebook/esm2_t6_8M_UR50D"
PROTEINS = ["M", *synthetic.sequences(4, lengths=(20, 70))]


@pytest.fixture(scope="module")
def peer(missing):
    """transformers' own tokenizer and model, which also downloads them."""
    if not (find_spec("torch") and find_spec("transformers")):
        missing("needs the esm extra")
    import transformers

    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(NAME)
        return tokenizer, transformers.EsmModel.from_pretrained(NAME, add_pooling_layer=False)
    except OSError as error:
        missing(f"needs {NAME}: {error}")


def small(**parameters):
    return aabench.encoder("esm2:model=8M,cache=false", **parameters)


def expected(peer, text, layers, ends=30):
    tokenizer, model = peer
    hidden = model(**tokenizer(text, return_tensors="pt"), output_hidden_states=True).hidden_states
    parts = []
    for states in (hidden[layer][0].detach().numpy() for layer in layers):
        residues = states[1:-1]
        parts += [residues.mean(0), residues[:ends].mean(0), residues[-ends:].mean(0), states[0]]
    return np.concatenate(parts)


@pytest.mark.parametrize(("layers", "meant"), [(None, (3, 4)), ((6,), (6,))])
def test_pools_are_those_of_transformers_own_states(peer, layers, meant):
    encoder = small(layers=layers, ends=10, precision="float32")
    wanted = [expected(peer, text, meant, 10) for text in PROTEINS]
    np.testing.assert_allclose(encoder.transform(PROTEINS), wanted, atol=1e-3)
    names = encoder.feature_names()
    assert len(names) == len(wanted[0]) and names[320] == f"layer{meant[0]}.nterm.1"


def test_the_fast_precision_is_close_and_ignores_the_batch(peer):
    together = small().transform(PROTEINS)
    assert np.array_equal(together, [small().transform([text])[0] for text in PROTEINS])
    wanted = np.array([expected(peer, text, (3, 4)) for text in PROTEINS])
    assert np.linalg.norm(together - wanted) < 0.03 * np.linalg.norm(wanted)
    chosen = small(pools=("cls", "mean")).transform(PROTEINS)
    assert np.array_equal(chosen, together.reshape(5, 2, 4, 320)[:, :, [3, 0]].reshape(5, -1))


def test_padded_batches_as_on_a_gpu_give_the_same(peer, monkeypatch):
    from aabench_plugins.kernels.language_model import batches

    assert list(batches(["A", "CCCC", "DD", "EEE"], 12)) == [["CCCC", "EEE"], ["DD", "A"]]
    encoder = small(precision="float32")
    singly = encoder.transform(PROTEINS)
    monkeypatch.setattr(encoder._network(), "batch_tokens", 250)
    np.testing.assert_allclose(encoder.transform(PROTEINS), singly, atol=1e-3)


def test_a_long_protein_keeps_both_ends_and_ambiguous_letters_read_as_x(peer):
    (long,) = synthetic.sequences(1, lengths=(1500, 1500))
    rows = small(layers=(1,), precision="float32").transform([long, "mkJuB"])
    wanted = [expected(peer, text, (1,)) for text in (long[:511] + long[-511:], "MKXCX")]
    np.testing.assert_allclose(rows, wanted, atol=1e-3)


def test_a_run_resumes_from_the_cache_of_each_protein(peer, empty_cache, monkeypatch):
    small().transform(PROTEINS[:1])
    assert not list(empty_cache.rglob("*.npz"))
    encoder = small(cache=True)
    first, network, asked = encoder.transform(PROTEINS[:3]), encoder._network(), []
    states = network.states
    monkeypatch.setattr(network, "states", lambda texts: asked.append(texts) or states(texts))
    assert np.array_equal(encoder.transform(PROTEINS)[:3], first)
    small(cache=True, ends=5).transform(PROTEINS[:1])
    assert asked == [PROTEINS[3:], PROTEINS[:1]]


def test_a_folder_serves_and_new_weights_in_it_are_noticed(peer, tmp_path):
    tokenizer, model = peer
    tokenizer.save_pretrained(tmp_path)
    model.save_pretrained(tmp_path)
    before = small(model=str(tmp_path), cache=True)
    rows = before.transform(["MKV"])
    assert np.array_equal(rows, small().transform(["MKV"]))
    model.save_pretrained(tmp_path, state_dict={k: v / 2 for k, v in model.state_dict().items()})
    after = small(model=str(tmp_path), cache=True)
    assert after.stamp != before.stamp and not np.allclose(after.transform(["MKV"]), rows)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"model": "9M"}, "no size"),
        ({"model": "./absent"}, "no folder"),
        ({"model": "no one/no thing"}, "no folder"),
        ({"model": "nobody/not-downloaded"}, "AABENCH_OFFLINE"),
        ({"model": "/"}, "no config.json"),
        ({"layers": (7,)}, "no layer 7"),
        ({"pools": ("mean", "mean")}, "twice"),
    ],
)
def test_bad_settings_are_refused(peer, parameters, message):
    with pytest.raises(InputError, match=message):
        small(**parameters).transform(["MKV"])


def test_without_the_extra_the_error_gives_the_install_command(monkeypatch):
    monkeypatch.setattr(esm2, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"pip install '\.\[esm\]'"):
        aabench.encoder("esm2")
