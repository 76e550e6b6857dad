from setuptools import find_packages, setup

NAME = "quoridor_web"

setup(
    name=NAME,
    version="0.3.0",
    packages=find_packages(exclude=["test"]),
    package_data={NAME: ["static/*", "locale/*.po", "practice/*.jsonl"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
    ],
    extras_require={"test": ["pytest"]},
    entry_points={"console_scripts": ["web_node = quoridor_web.web_node:main"]},
)
