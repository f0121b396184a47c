"""Write the package's weights anew from bench/training. Needs `pip install -e '.[train]'`."""

import argparse


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.train", description=__doc__)
    parser.add_argument("--only", choices=("cues", "adapter"), help="the linear models, or the encoder's adapter")
    only = parser.parse_args().only
    if only != "adapter":
        from bench.train import cues

        cues.train()
    if only != "cues":
        from bench.train import adapter
        from sintesis.lanes.local import encoder, hub, pretrained

        adapter.train(encoder.Encoder(hub.fetch()), pretrained.ADAPTER)


if __name__ == "__main__":
    main()
