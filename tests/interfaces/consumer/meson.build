project('consumers', 'c', 'cpp', default_options: ['cpp_std=c++20', 'debug=false'])

executable('application', 'main.cpp', dependencies: dependency('windrow-tflm'))
executable('host', 'host.c', dependencies: dependency('windrow-c'))
