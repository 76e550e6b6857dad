from setuptools import find_packages, setup

NAME = "quoridor_bags"

setup(
    name=NAME,
    version="0.3.0",
    packages=find_packages(exclude=["test"]),
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
    ],
    extras_require={"test": ["pytest"]},
    entry_points={
        "console_scripts": [
            "player_node = quoridor_bags.player_node:main",
            "recorder_node = quoridor_bags.recorder_node:main",
        ]
    },
)
