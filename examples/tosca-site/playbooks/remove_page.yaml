- hosts: all
  gather_facts: false
  tasks:
    - name: Remove what the site has written
      ansible.builtin.file: {path: "{{ folder }}/{{ item }}", state: absent}
      loop: [www, servers.txt]
