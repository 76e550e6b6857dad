from glob import glob

from setuptools import find_packages, setup

NAME = "quoridor_bringup"

setup(
    name=NAME,
    version="0.1.0",
    packages=find_packages(exclude=["test"]),
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
        (f"share/{NAME}/config", glob("config/*")),
        (f"share/{NAME}/launch", glob("launch/*.launch.py")),
    ],
    extras_require={"test": ["pytest"]},
    entry_points={"console_scripts": ["quoridor = quoridor_bringup.__main__:main"]},
)
