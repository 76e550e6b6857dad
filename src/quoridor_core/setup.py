from setuptools import find_packages, setup

NAME = "quoridor_core"

setup(
    name=NAME,
    version="0.3.0",
    description="The rules, notation and game records of Quoridor",
    license="Apache-2.0",
    python_requires=">=3.11",
    packages=find_packages(exclude=["test"]),
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
    ],
    extras_require={"test": ["pytest"]},
)
