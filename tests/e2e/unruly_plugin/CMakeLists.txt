cmake_minimum_required(VERSION 3.25)
project(Unruly LANGUAGES CXX)

find_package(Tutti REQUIRED)
tutti_add_plugin(unruly SOURCES unruly.cpp)
